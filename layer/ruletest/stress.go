package ruletest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/slot"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/kerneltest"
)

// pausesPerAgent allows one agent some milliseconds.
const pausesPerAgent = 64

var errEndless = errors.New("the rule runs on")

// countdown is a context that ends after it has been asked so many times. A kernel asks at each pause, so this measures
// work, the same on any machine.
type countdown struct {
	context.Context
	left int
}

func newCountdown(pauses int) *countdown { return &countdown{context.Background(), pauses} }

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return errEndless
	}
	return nil
}

// guardTables moves every slice that the kernel indexes to a guard page, those inside lists too.
func guardTables(c *kerneltest.Case, rule reflect.Value, k *shoalimpl.Kernel) (restore func()) {
	var paths []string
	var fields, originals []reflect.Value
	for _, view := range k.Views {
		if view.Use != shoalimpl.Table || slices.Contains(paths, view.Path) {
			continue
		}
		paths = append(paths, view.Path)
		field := follow(rule, view.Path)
		if field.Kind() == reflect.Slice && trial.IsFlat(field.Type().Elem()) {
			// A list may count on padding past a slice's length.
			whole := field.Slice(0, field.Cap())
			fields, originals = append(fields, field), append(originals, whole.Slice(0, field.Len()))
			field.Set(trial.Guard(c, whole, false).Slice(0, field.Len()))
		}
	}
	return func() {
		for i, field := range slices.Backward(fields) {
			field.Set(originals[i])
		}
	}
}

// follow returns the end of a kernel's path, or the zero Value if it meets a nil pointer or does not start at the rule.
func follow(rule reflect.Value, path string) reflect.Value {
	path, fromRule := strings.CutPrefix(path, "r")
	route, ok := slot.Resolve(rule.Type().Elem(), path)
	if !fromRule || !ok || route.Follow(rule.UnsafePointer()) == nil {
		return reflect.Value{}
	}
	return reflect.NewAt(route.Type, route.Follow(rule.UnsafePointer())).Elem()
}
