package ruletest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/step"
)

// outcome is what one path made of a turn.
type outcome struct {
	path      string
	columns   []reflect.Value
	dead      []bool
	published [][]byte // By output.
	err       error
}

func (w *world) agree(tb testing.TB, t *turn, got outcome) error {
	want := t.want
	if want.err != nil || got.err != nil {
		if w.failAlike(tb, t, got.err) {
			return nil
		}
		return fmt.Errorf("the failures differ\n%s: %v\n%s: %v", want.path, want.err, got.path, got.err) //nolint:errorlint // Either may be nil.
	}
	differ := func(name string, a, b reflect.Value) error {
		row := trial.Difference(a, b)
		if row < 0 {
			return nil
		}
		return fmt.Errorf("%s differs in row %d\nagent %d: %+v\nrule: %+v\n%s: %v\n%s: %v",
			name, row, t.ids[row], w.agents.Index(t.rows[row]), w.rule.Elem(), want.path, a.Index(row), got.path, b.Index(row))
	}
	for i, leaf := range w.leaves {
		if err := differ("field "+leaf.Name, want.columns[i], got.columns[i]); err != nil {
			return err
		}
	}
	for i, o := range w.outputs {
		if !bytes.Equal(want.published[i], o.save(tb, false)) && !bytes.Equal(want.published[i], o.save(tb, true)) {
			return fmt.Errorf("port %s published something else on %s than on %s\nrule: %+v", o.name, got.path, want.path, w.rule.Elem())
		}
	}
	return differ("death", reflect.ValueOf(want.dead), reflect.ValueOf(got.dead))
}

func (w *world) failAlike(tb testing.TB, t *turn, got error) bool {
	want := t.want.err
	if _, crashed := errors.AsType[runtime.Error](got); crashed || want == nil || got == nil {
		return false
	}
	a, named := errors.AsType[*step.AgentError](want)
	b, alsoNamed := errors.AsType[*step.AgentError](got)
	if !named || !alsoNamed {
		// A port refused what was written, perhaps a NaN of either sign.
		return named == alsoNamed && want.Error() == got.Error()
	}
	// A rule that searches takes its agents in spatial order, so of several that fail it may meet another first.
	return a.ID == b.ID || len(w.kernel.Sites) > 0 && w.failsAlone(tb, t.rows[slices.Index(t.ids, b.ID)])
}

func (w *world) failsAlone(tb testing.TB, row int) bool {
	defer asm.Use(asm.Portable)()
	t := w.pick([]int{row})
	return w.execute(context.Background(), tb, w.reference(), t.ids, t.columns).err != nil
}

// output is what a port publishes to: a list, a population, or the port itself.
type output struct {
	name  string
	state step.State
	start []byte
}

// connect finalizes the lists that the ports read, and finds what they write.
func connect(ports []executor.NamedPort, scope *step.Scope) (outputs []output, err error) {
	for _, p := range ports {
		link, err := p.Port.Link()
		if err == nil && link.List != nil && !link.Writes {
			err = link.List.Seal(scope)
		}
		if err != nil {
			return nil, err
		}
		state, _ := p.Port.(step.State)
		if births, ok := p.Port.(interface{ Population() agents.Store }); ok {
			state = births.Population()
		} else if link.Writes {
			state = link.List
		}
		if state != nil {
			var start bytes.Buffer
			if err := state.SaveState(&start); err != nil {
				return nil, err
			}
			outputs = append(outputs, output{p.Name, state, start.Bytes()})
		}
	}
	return outputs, nil
}

func (o output) reset(tb testing.TB) {
	if list, ok := o.state.(step.List); ok {
		list.Clear()
	} else if err := o.state.LoadState(bytes.NewReader(o.start)); err != nil {
		tb.Fatalf("port %s: %v", o.name, err)
	}
}

// save returns the output as a checkpoint holds it. With oneNaN, it first gives every NaN the same bits.
func (o output) save(tb testing.TB, oneNaN bool) []byte {
	if population, ok := o.state.(agents.Store); ok && oneNaN {
		for i, leaf := range store.TableOf(population).Leaves() {
			unifyNaNs(reflect.SliceAt(leaf.Type, store.TableOf(population).Pointers()[i], population.Len()), nil)
		}
	} else if oneNaN {
		unifyNaNs(reflect.ValueOf(o.state), map[unsafe.Pointer]bool{})
	}
	var saved bytes.Buffer
	if err := o.state.SaveState(&saved); err != nil {
		tb.Fatalf("port %s: %v", o.name, err)
	}
	return saved.Bytes()
}

func unifyNaNs(v reflect.Value, seen map[unsafe.Pointer]bool) {
	switch {
	case trial.IsNaN(v):
		v.SetFloat(math.NaN())
	case v.Kind() == reflect.Pointer && !v.IsNil() && !seen[v.UnsafePointer()]:
		seen[v.UnsafePointer()] = true
		unifyNaNs(v.Elem(), seen)
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() <= reflect.Uintptr:
	default:
		trial.Parts(v, func(part reflect.Value) { unifyNaNs(part, seen) })
	}
}
