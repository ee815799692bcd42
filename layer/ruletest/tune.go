package ruletest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/trial"
)

// Floats returns the rule's parameters, and the fields of the first of those agents.
func (w *world) Floats(rows []int) []reflect.Value {
	if w.chosen || len(rows) == 0 {
		return nil
	}
	fields := slices.DeleteFunc(trial.NumbersOf(w.agents.Index(rows[0])), func(v reflect.Value) bool { return !v.CanFloat() })
	return slices.Concat(w.parameters, w.parameters, fields)
}

// Decisions holds who fails or dies, how much is published, and the agents' fields other than floats.
func (w *world) Decisions(tb testing.TB, rows []int) (summary string, ends bool) {
	defer asm.Use(asm.Portable)()
	w.last = nil // Its numbers may have changed.
	t := w.pick(rows)
	got := w.execute(newCountdown(pausesPerAgent), tb, w.compiled, t.ids, t.columns)
	if got.err != nil {
		return "failed", !errors.Is(got.err, errEndless)
	}
	var text strings.Builder
	text.Write(trial.Bytes(reflect.ValueOf(got.dead)))
	for _, column := range got.columns {
		if !column.Index(0).CanFloat() {
			text.Write(trial.Bytes(column))
		}
	}
	for _, o := range w.outputs {
		fmt.Fprintln(&text, len(o.save(tb, false)))
	}
	return text.String(), true
}
