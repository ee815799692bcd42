// Package portable is the back end for every CPU: it prints a kernel's IR as Go for one lane, with each product rounded.
package portable

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/pass"
)

// Rule returns the body of a func(f *shoalimpl.Frame).
func Rule(f *ir.Func, l *ir.Layout) string {
	p := newPrinter(l, true)
	p.body(pass.ForScalars(f).Body)
	var head strings.Builder
	for i := range l.Views {
		if p.views[i] {
			fmt.Fprintf(&head, "m%d := f.Views[%[1]d]\n", i)
		}
	}
	return head.String() + p.String()
}

// Column returns the body of a function with the parameters of [ir.Layout.Params].
func Column(f *ir.Func, l *ir.Layout) string {
	p := newPrinter(l, false)
	p.body(pass.ForScalars(f).Body)
	return p.String()
}

type printer struct {
	strings.Builder
	layout *ir.Layout
	rule   bool
	names  map[*ir.Value]string
	views  map[int]bool // Those in use.
	line   *ir.Line
}

func newPrinter(l *ir.Layout, rule bool) *printer {
	return &printer{layout: l, rule: rule, names: map[*ir.Value]string{}, views: map[int]bool{}}
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

var goTypes = [...]string{ir.Bool: "bool", ir.I32: "uint32", ir.F32: "float32", ir.F64: "float64"}

func (p *printer) name(v *ir.Value) string {
	switch {
	case v.Op == ir.Const:
		return literal(v)
	case v.Op == ir.Counter:
		return p.name(v.Region)
	case p.names[v] == "":
		p.names[v] = "v" + strconv.Itoa(len(p.names))
	}
	return p.names[v]
}

func literal(v *ir.Value) string {
	x, size := math.Float64frombits(v.Imm), 64
	switch v.Type {
	case ir.Bool:
		return strconv.FormatBool(v.Imm == 1)
	case ir.I32:
		return fmt.Sprintf("uint32(%#x)", v.Imm)
	case ir.F32:
		x, size = float64(math.Float32frombits(uint32(v.Imm))), 32
	}
	// Go has no constant for these, and refuses to divide by a constant zero.
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Sprintf("math.Float%dfrombits(%#x)", size, v.Imm)
	}
	return fmt.Sprintf("float%d(%s)", size, strconv.FormatFloat(x, 'g', -1, size))
}

func (p *printer) body(body []*ir.Value) {
	for _, v := range body {
		if v.Line != nil && v.Line != p.line && v.Op != ir.Counter {
			p.line = v.Line
			p.printf("// %s", v.Line.Place)
		}
		p.statement(v)
	}
}

func (p *printer) statement(v *ir.Value) {
	switch v.Op {
	case ir.Counter:
	case ir.Select:
		p.printf("%s := %s\nif %s {\n%[1]s = %[4]s\n}", p.name(v), p.name(v.Args[2]), p.name(v.Args[0]), p.name(v.Args[1]))
	case ir.Lookup:
		p.lookup(v)
	case ir.StoreRow:
		p.printf("%s = %s", p.element(v, "row"), p.narrowed(v))
	case ir.Query:
		p.printf("%s.X[0], %[1]s.Y[0], %[1]s.Z[0], %[1]s.R[0], %[1]s.Active, %[1]s.Fresh = %s, %s, %s, %s, 1, 1",
			p.tile(v), p.name(v.Args[0]), p.name(v.Args[1]), p.name(v.Args[2]), p.name(v.Args[3]))
		if mask := v.Args[4]; mask.Op != ir.Const {
			p.printf("_ = %s", p.name(mask))
		}
	case ir.Ask:
		p.printf("f.Host.Ask(%d)\n%s.Fresh = 0", p.layout.Site(v), p.tile(v))
	case ir.Fault:
		p.fault(v)
	case ir.Guard:
		p.declare(v.Phis)
		p.printf("if %s {", p.name(v.Args[0]))
		p.body(v.Body)
		p.advance(v.Phis)
		p.printf("}")
	case ir.Loop:
		p.loop(v)
	default:
		p.printf("%s := %s", p.name(v), p.expression(v))
	}
}

func (p *printer) tile(v *ir.Value) string { return fmt.Sprintf("f.Tiles[%d]", p.layout.Site(v)) }

func (p *printer) fault(v *ir.Value) {
	place := "kernel"
	if v.Line != nil {
		place = v.Line.Place
	}
	fault := fmt.Sprintf("shoalimpl.Fault{Place: %q, Text: %q}", place, v.Text)
	if len(v.Args) == 3 {
		fault = fmt.Sprintf("shoalimpl.IndexFault(%q, %s, %s)", place, p.name(v.Args[1]), p.name(v.Args[2]))
	}
	p.printf("if %s {\npanic(%s)\n}", p.name(v.Args[0]), fault)
}

func (p *printer) declare(phis []*ir.Value) {
	for _, phi := range phis {
		p.printf("%s := %s", p.name(phi), p.name(phi.Args[0]))
	}
}

func (p *printer) advance(phis []*ir.Value) {
	var names, values []string
	for _, phi := range phis {
		if phi.Args[1] != phi {
			names, values = append(names, p.name(phi)), append(values, p.name(phi.Args[1]))
		}
	}
	if len(names) > 0 {
		p.printf("%s = %s", strings.Join(names, ", "), strings.Join(values, ", "))
	}
}

func (p *printer) loop(v *ir.Value) {
	p.declare(v.Phis)
	switch v.Imm {
	case ir.While:
		p.printf("for {")
	case ir.Tiles:
		p.printf("for row := f.Row; row < f.End; row++ {\nf.Row = row")
	case ir.Rows:
		p.printf("for ; row < end; row++ {")
	case ir.Span:
		p.printf("for %s := %s; int32(%[1]s) < %[3]s; %[1]s++ {", p.name(v), p.name(v.Args[0]), p.signed(v.Args[1]))
	case ir.Hits:
		p.printf("for %s, hits := 0, %s.Hits[:%[2]s.Count]; %[1]s < len(hits); %[1]s++ {", p.name(v), p.tile(v.Args[0]))
	}
	p.body(v.Body)
	p.advance(v.Phis)
	if v.Repeat != nil {
		p.printf("if !%s {\nbreak\n}", p.name(v.Repeat))
	}
	if p.rule && v.Imm == ir.While {
		p.printf("if f.Budget -= %d; f.Budget < 0 {\nf.Host.Pause()\n}", roundCost(v))
	}
	p.printf("}")
}

// roundCost bounds the work in one round of a loop. The twin can be preempted, so it pauses only to notice cancellation.
func roundCost(loop *ir.Value) int {
	if ir.Contains(loop.Body, ir.Counter) {
		return ir.MaxSpan * ir.DeepCost(loop.Body)
	}
	return 1 + ir.DeepCost(loop.Body)
}

// element returns the number that a load or store names, in element i.
func (p *printer) element(v *ir.Value, i string) string {
	n := p.layout.View(v)
	if !p.rule {
		return fmt.Sprintf("*shoalimpl.At[%s](%s, %s)", v.Mem.Kind, p.layout.Base(v), i)
	}
	if p.views[n] = true; v.Mem.Bare || p.layout.Views[n].Use != ir.Table {
		return fmt.Sprintf("*shoalimpl.At[%s](m%d.Base, %s)", v.Mem.Kind, n, i)
	}
	return fmt.Sprintf("*(*%s)(unsafe.Add(m%d.Base, %s*m%[2]d.Stride))", v.Mem.Kind, n, i)
}

func (p *printer) lookup(v *ir.Value) {
	index := "int(" + p.name(v.Args[0]) + ")"
	if v.Args[0].Op == ir.Const {
		index = strconv.Itoa(int(v.Args[0].Imm & math.MaxInt32))
	}
	length := p.layout.Base(v) + "n"
	if p.rule {
		length = fmt.Sprintf("m%d.Len", p.layout.View(v))
	}
	inRange := fmt.Sprintf("%s < uint32(%s)", p.name(v.Args[0]), length)
	if len(v.Args) == 2 && !v.Args[1].Is(1) {
		inRange = p.name(v.Args[1]) + " && " + inRange
	}
	p.printf("var %s %s\nif %s {\n%[1]s = %[4]s\n}", p.name(v), goTypes[v.Type], inRange, Widened(v.Mem, p.element(v, index)))
}

// Widened returns Go for the lane that holds x, a number as mem describes it.
func Widened(mem ir.Mem, x string) string {
	switch mem.Kind {
	case reflect.Float32, reflect.Uint32:
		return x
	case reflect.Bool:
		return "shoalimpl.Bit(" + x + ")"
	case reflect.Float64:
		x = "math.Float64bits(" + x + ")"
	}
	if mem.High {
		return "uint32(uint64(" + x + ") >> 32)"
	}
	return "uint32(" + x + ")"
}

// narrowed returns Go for the number that a store's lanes hold.
func (p *printer) narrowed(store *ir.Value) string {
	kind, lo := store.Mem.Kind, p.name(store.Args[1])
	switch {
	case kind == reflect.Float32:
		return lo
	case kind == reflect.Bool:
		return lo + " != 0"
	case kind == reflect.Float64:
		return fmt.Sprintf("math.Float64frombits(shoalimpl.Join(%s, %s))", lo, p.name(store.Args[2]))
	case len(store.Args) == 3:
		return fmt.Sprintf("%s(shoalimpl.Join(%s, %s))", kind, lo, p.name(store.Args[2]))
	case store.Args[1].Op == ir.Const && kind <= reflect.Int64:
		lo = p.signed(store.Args[1])
	}
	return fmt.Sprintf("%s(%s)", kind, lo)
}
