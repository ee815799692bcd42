package ruletest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asm/shoalimpl"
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
func follow(v reflect.Value, path string) reflect.Value {
	names := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	if names[0] != "r" {
		return reflect.Value{}
	}
	for _, name := range names[1:] {
		if v = pointee(v); !v.IsValid() {
			return v
		}
		if i, err := strconv.Atoi(name); err == nil {
			v = v.Index(i)
		} else {
			v = trial.Open(v.FieldByName(name))
		}
	}
	return pointee(v)
}

func pointee(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	return v
}
