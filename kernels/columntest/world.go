package columntest

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/kerneltest"
)

// candidates is the number of rows that a world draws.
const candidates = 256

// world holds a function's arguments. Its columns hold the candidates.
type world struct {
	Func
	args      []reflect.Value
	good, bad []int // The candidates that get through alone, and those that panic.
	last      *call // A sweep repeats each call.
	calls     int
}

// call is the arguments for some rows, and what should become of them.
type call struct {
	rows  []int
	args  []reflect.Value
	twins [2]int // Two parameters that get the very same slice, unless they are equal.
	want  outcome
}

type outcome struct {
	path string
	args []reflect.Value
	rows int   // What Func.Assembly returned.
	err  error // What the function returned or panicked with.
}

func (p Param) isColumn() bool { return p.Use == Read || p.Use == Written }

func newWorld(tb testing.TB, fn Func, s *trial.Source) *world {
	w := &world{Func: fn}
	var shared []reflect.Value
	rows := make([][]reflect.Value, candidates)
	for i, p := range fn.Params {
		arg := reflect.New(fn.Source.Type().In(i)).Elem()
		switch {
		case p.isColumn():
			arg.Set(reflect.MakeSlice(arg.Type(), candidates, candidates))
			trial.Numbers(arg, s.Row)
			for row := range rows {
				rows[row] = append(rows[row], arg.Index(row))
			}
		case p.Use == Table:
			n := s.TableLength()
			arg.Set(reflect.MakeSlice(arg.Type(), n, n))
			trial.Numbers(arg, s.Row)
		default:
			trial.Numbers(arg, s.Parameter)
		}
		if w.args = append(w.args, arg); !p.isColumn() {
			setUp(tb, arg, s)
			shared = append(shared, arg)
		}
	}
	s.Relate(rows, shared...)
	for i, p := range fn.Params {
		if !p.isColumn() {
			continue
		}
		if setUp(tb, w.args[i], s); w.args[i].Len() != candidates {
			tb.Fatalf("ShoalSetUp changed the length of the column %s", p.Name)
		}
	}
	w.classify()
	return w
}

func setUp(tb testing.TB, arg reflect.Value, s *trial.Source) {
	if own, ok := trial.SetUpOf[SetUp](tb, arg.Addr()); ok {
		own.ShoalSetUp(s.Rand)
	}
}

// classify finds which candidates get through alone. Most functions let all through, which one call shows.
func (w *world) classify() {
	defer asm.Use(asm.Portable)()
	allGood := !w.Bounded.IsValid() && w.probe(&call{args: w.args}) == nil
	for row := range candidates {
		var err error
		if !allGood {
			err = w.probe(&call{args: w.pick([]int{row})})
		}
		switch {
		case err == nil:
			w.good = append(w.good, row)
		case !isEndless(err):
			w.bad = append(w.bad, row)
		}
	}
}

// probe runs a call in a way that is sure to end.
func (w *world) probe(c *call) error {
	if w.Bounded.IsValid() {
		return w.run("", w.Bounded, c, nil).err
	}
	return w.run("", w.Compiled, c, nil).err
}

func isEndless(err error) bool {
	fault, ok := errors.AsType[shoalimpl.Fault](err)
	return ok && fault.Text == endless
}

func (w *world) Rows() (good, bad []int) { return w.good, w.bad }

// pick returns the arguments for some of the candidates.
func (w *world) pick(rows []int) []reflect.Value {
	args := slices.Clone(w.args)
	for i, p := range w.Params {
		if p.isColumn() {
			args[i] = reflect.MakeSlice(args[i].Type(), len(rows), len(rows))
			to, from, size := trial.Bytes(args[i]), trial.Bytes(w.args[i]), int(args[i].Type().Elem().Size())
			for k, row := range rows {
				copy(to[k*size:], from[row*size:][:size])
			}
		}
	}
	return args
}

// Check runs some of the candidates, and then the same with two parameters in one slice.
func (w *world) Check(c *kerneltest.Case, rows []int) {
	if w.last != nil && slices.Equal(w.last.rows, rows) {
		w.compare(c, w.last, asm.Supported()[1:])
		return
	}
	w.last = &call{rows: rows, args: w.pick(rows)}
	w.establish(c, w.last)
	w.checkShare(c, w.last)
	if twins := w.pairs(); len(twins) > 0 {
		w.calls++
		w.establish(c, &call{args: w.last.args, twins: twins[w.calls%len(twins)]})
	}
}

// checkShare makes sure that assembly does every whole tile. The twin would finish them with the same results, but slowly.
// Where a function loops, assembly may leave it a tile that takes too long.
func (w *world) checkShare(c *kerneltest.Case, call *call) {
	if call.want.path == "" || call.want.err != nil {
		return
	}
	n := len(call.rows)
	for _, isa := range asm.Supported()[1:] {
		restore := asm.Use(isa)
		got := w.run(isa.String(), w.Assembly, call, c)
		restore()
		if whole := n - n%isa.Lanes(); got.err != nil || got.rows > whole || got.rows < whole && !w.Bounded.IsValid() {
			c.Errorf("%s did %d rows of %d by itself, with failure %v", isa, got.rows, n, got.err)
		} else if err := w.agree(call, got, got.rows); err != nil {
			c.Error(err)
		}
	}
}

// pairs lists the columns that could be the same slice.
func (w *world) pairs() (pairs [][2]int) {
	for i, p := range w.Params {
		for j, q := range w.Params {
			if i != j && p.Use == Written && q.isColumn() && w.args[i].Type() == w.args[j].Type() {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}

// establish finds what a call should give, and holds every path to it.
func (w *world) establish(c *kerneltest.Case, call *call) {
	defer asm.Use(asm.Portable)()
	if w.Bounded.IsValid() && isEndless(w.probe(call)) {
		return
	}
	call.want = w.run("portable", w.Compiled, call, nil)
	if errors.Is(call.want.err, asm.ErrStale) {
		c.Fatal(call.want.err)
	}
	if trial.GoIsExact() && !w.SourceDiffers && !errors.Is(call.want.err, asm.ErrOverlap) {
		call.want = w.run("Go", w.Source, call, nil)
	}
	w.compare(c, call, asm.Supported())
}

func (w *world) compare(c *kerneltest.Case, call *call, isas []asm.ISA) {
	for _, isa := range isas {
		if call.want.path == "" || c.Failed() {
			return
		}
		restore := asm.Use(isa)
		got := w.run(isa.String(), w.Compiled, call, c)
		restore()
		if err := w.agree(call, got, math.MaxInt); err != nil {
			c.Error(err)
		}
	}
}

// run calls fn with copies of the slices, against the guard pages of c unless that is nil.
func (w *world) run(path string, fn reflect.Value, call *call, c *kerneltest.Case) (o outcome) {
	o = outcome{path: path, args: slices.Clone(call.args)}
	for i, p := range w.Params {
		switch {
		case p.Use != Scalar && c != nil:
			o.args[i] = trial.Guard(c, o.args[i], p.Use == Written)
		case p.Use == Written:
			o.args[i] = trial.Clone(o.args[i])
		}
	}
	o.args[call.twins[1]] = o.args[call.twins[0]]
	defer func() {
		if cause := recover(); cause != nil {
			if o.err, _ = cause.(error); o.err == nil {
				o.err = fmt.Errorf("panic: %v", cause)
			}
		}
	}()
	if results := fn.Call(o.args); len(results) > 0 && results[0].CanInt() {
		o.rows = int(results[0].Int())
	} else if len(results) > 0 {
		o.err, _ = reflect.TypeAssert[error](results[0])
	}
	return o
}

// agree compares the rows below end.
func (w *world) agree(call *call, got outcome, end int) error {
	want := call.want
	if _, crashed := errors.AsType[runtime.Error](got.err); crashed || (want.err == nil) != (got.err == nil) {
		return fmt.Errorf("the failures differ\n%s: %v\n%s: %v", want.path, want.err, got.path, got.err) //nolint:errorlint // Either may be nil.
	}
	for i, p := range w.Params {
		if p.Use != Written || got.err != nil {
			continue
		}
		if row := trial.Difference(want.args[i], got.args[i]); row >= 0 && row < end {
			return fmt.Errorf("%s[%d] differs\n%s%s: %v\n%s: %v",
				p.Name, row, w.describe(call, row), want.path, want.args[i].Index(row), got.path, got.args[i].Index(row))
		}
	}
	return nil
}

// describe lists a row's inputs.
func (w *world) describe(call *call, row int) string {
	var text strings.Builder
	for i, p := range w.Params {
		switch {
		case i == call.twins[1] && i != call.twins[0]:
			fmt.Fprintf(&text, "%s is the same slice as %s\n", p.Name, w.Params[call.twins[0]].Name)
		case p.isColumn():
			fmt.Fprintf(&text, "%s[%d] = %v\n", p.Name, row, call.args[i].Index(row))
		default:
			fmt.Fprintf(&text, "%s = %+v\n", p.Name, call.args[i])
		}
	}
	return text.String()
}
