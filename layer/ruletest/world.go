package ruletest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/slot"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/kerneltest"
	"github.com/shoal/shoal/step"
)

const (
	// candidates is the number of agents that a world draws, and enough the number of good ones at which it stops trying them.
	candidates, enough = 320, 160
	// maxEndless and maxBad are the numbers of agents that may run on or fail before a world gives up: both are slow.
	maxEndless, maxBad = 8, 24
	population         = 3
)

// idOf returns a candidate's id. Most are as small as the ordinary integers that may stand for them.
func idOf(row int) uint64 {
	if row%8 == 7 {
		return uint64(row+1) * (1<<33 + 1<<25)
	}
	return uint64(row + 1)
}

// world is a wired rule, and agents to run it on.
type world struct {
	rule            reflect.Value
	kernel          *shoalimpl.Kernel
	plain, compiled runner
	plainDiffers    bool // Whether plain calls package math where the kernel calls shoal's own functions.
	outputs         []output
	run             step.Run
	leaves          []layout.Leaf
	leeway          int // How much more often assembly may pause than the twin, which never does inside a batch.

	agents    reflect.Value // A slice.
	good, bad []int         // The agents that get through their turn, and those that fail.
	last      *turn         // A sweep repeats each turn.
	checks    int

	parameters []reflect.Value // The rule's floats.
	chosen     bool            // Whether the rule's own set-up has chosen its values, which must then stay.
}

// turn is a step over some of the agents, and what should become of it.
type turn struct {
	rows    []int
	ids     []uint64
	columns []reflect.Value
	want    outcome
}

// runner is a [executor.Executor] for any type of agent. The world is not generic, so that each rule's test adds little to a build.
type runner interface {
	Run(ctx context.Context, s *step.Scope, columns []unsafe.Pointer) (dead []bool, err error)
	Ports() []executor.NamedPort
	Path() string
}

func newWorld(tb testing.TB, s *trial.Source, w *world, newExecutor func(executor.Options) (runner, error)) *world {
	w.run = step.Run{Seed: s.Uint64(), Tick: s.Uint64() >> (62 * s.IntN(2)), Step: s.Uint64()}
	var err error
	if w.plain, err = newExecutor(executor.Options{Plain: true}); errors.Is(err, step.ErrUnwired) {
		trial.Untested(tb, err.Error(), advice)
	}
	if err == nil {
		w.compiled, err = newExecutor(executor.Options{RequireCompiled: true})
	}
	if err == nil {
		w.leaves, err = layout.Leaves(w.agents.Type().Elem())
	}
	if err == nil {
		w.outputs, err = connect(w.compiled.Ports(), &step.Scope{Run: w.run})
	}
	if err != nil {
		tb.Fatal(err)
	}
	if w.leeway = 4; s.Crowded {
		w.agents, w.leeway = w.agents.Slice(0, 20), 256
	}
	w.classify()
	return w
}

// classify gives each agent a turn alone, in the twin, which can be stopped. Their messages pile up, so that of two agents
// who would take one cell of a grid, only the first is good.
func (w *world) classify() {
	defer asm.Use(asm.Portable)()
	for row, endless := 0, 0; row < w.agents.Len() && len(w.good) < enough && endless < maxEndless; row++ {
		if len(w.bad) > maxBad+2*len(w.good) {
			return
		}
		t := w.pick([]int{row})
		_, err := w.compiled.Run(newCountdown(pausesPerAgent), w.scope(t.ids), pointers(t.columns))
		switch {
		case err == nil:
			w.good = append(w.good, row)
		case errors.Is(err, errEndless):
			endless++
		default:
			w.bad = append(w.bad, row)
		}
	}
}

func (w *world) Rows() (good, bad []int) { return w.good, w.bad }

func (w *world) scope(ids []uint64) *step.Scope {
	return &step.Scope{Run: w.run, Population: population, IDs: ids}
}

func (w *world) pick(rows []int) *turn {
	t := &turn{rows: rows}
	for _, row := range rows {
		t.ids = append(t.ids, idOf(row))
	}
	for _, leaf := range w.leaves {
		column := reflect.MakeSlice(reflect.SliceOf(leaf.Type), len(rows), len(rows))
		memory, size := trial.Bytes(column), int(leaf.Type.Size())
		for i, row := range rows {
			copy(memory[i*size:], unsafe.Slice((*byte)(unsafe.Add(w.agents.Index(row).Addr().UnsafePointer(), leaf.Offset)), size))
		}
		t.columns = append(t.columns, column)
	}
	return t
}

func pointers(columns []reflect.Value) (bases []unsafe.Pointer) {
	for _, column := range columns {
		bases = append(bases, column.UnsafePointer())
	}
	return bases
}

// Check gives some of the candidates their turn.
func (w *world) Check(c *kerneltest.Case, rows []int) {
	if w.last != nil && slices.Equal(w.last.rows, rows) {
		w.compare(c, w.last, asm.Supported()[1:])
		return
	}
	w.last = w.pick(rows)
	w.establish(c, w.last)
}

// reference returns what the other paths are held to: the rule's own Go, or its twin where Go fuses products.
func (w *world) reference() runner {
	if trial.GoIsExact() && !w.plainDiffers {
		return w.plain
	}
	return w.compiled
}

// establish finds what a turn should give, and holds every path to it.
func (w *world) establish(c *kerneltest.Case, t *turn) {
	defer asm.Use(asm.Portable)()
	columns := make([]reflect.Value, len(t.columns))
	for i, column := range t.columns {
		columns[i] = trial.Clone(column)
	}
	t.want = w.execute(context.Background(), c, w.reference(), t.ids, columns)
	for _, o := range w.outputs {
		t.want.published = append(t.want.published, o.save(c, true))
	}
	w.compare(c, t, asm.Supported())
}

func (w *world) compare(c *kerneltest.Case, t *turn, isas []asm.ISA) {
	defer guardTables(c, w.rule, w.kernel)()
	ids := kerneltest.Input(c, t.ids)
	w.checks++
	for _, isa := range isas {
		if !c.Failed() {
			w.try(c, t, isa, ids)
		}
	}
}

func (w *world) try(c *kerneltest.Case, t *turn, isa asm.ISA, ids []uint64) {
	defer asm.Use(isa)()
	columns := make([]reflect.Value, len(t.columns))
	for i, column := range t.columns {
		columns[i] = trial.Guard(c, column, w.writes(w.leaves[i]))
	}
	ctx := newCountdown(w.leeway * pausesPerAgent * (len(ids) + 1))
	// Every other check pauses, and the pattern comes round at another rate.
	defer supervise(c, w.kernel, ctx, w.checks%2*forcedPauses, [...]byte{0xA5, 0xFF, 0}[w.checks%3])()
	if err := w.agree(c, t, w.execute(ctx, c, w.compiled, ids, columns)); err != nil {
		c.Error(err)
	}
}

func (w *world) writes(leaf layout.Leaf) bool {
	return slices.ContainsFunc(w.kernel.Views, func(v shoalimpl.Access) bool {
		if v.Use != shoalimpl.Write || v.Path != "" {
			return false
		}
		offset, _, _ := slot.Number(w.kernel.Agent, v.Leaf, v.Kind)
		return offset == leaf.Offset
	})
}

func (w *world) execute(ctx context.Context, tb testing.TB, e runner, ids []uint64, columns []reflect.Value) outcome {
	for _, o := range w.outputs {
		o.reset(tb)
	}
	dead, err := e.Run(ctx, w.scope(ids), pointers(columns))
	o := outcome{path: e.Path(), columns: columns, dead: make([]bool, len(ids)), err: err}
	copy(o.dead, dead)
	return o
}
