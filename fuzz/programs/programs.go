// Package programs makes up well-typed rules and column functions, to test the kernel compiler against Go's.
//
//	Write a package of random kernels    Files
//
// Each program depends on its seed alone, and always ends. It never depends on what Go leaves open: which NaN a result is,
// or whether a variable is read before or after a call that changes it. Some programs fail for some inputs.
package programs

import (
	_ "embed"
	"fmt"
	"go/format"
	"math/rand/v2"
	"strings"
)

//go:embed testdata/library.go
var library string

const preamble = `package random

import (
	"math"
	"math/bits"

	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

var _, _, _, _, _, _ = math.Abs, bits.Mul32, deferred.Into[int], kernels.Abs, messaging.Periodic, step.Ctx{}

`

// Files returns, by name, the files of a package with the programs of count seeds, from first on.
// The kernel of seed 7 is Rule7 or Column7, in program7.go.
func Files(first uint64, count int) map[string]string {
	files := map[string]string{"library.go": library}
	for seed := first; seed < first+uint64(count); seed++ {
		text := preamble + newProgram(seed).write()
		// Text that does not parse is left for the compiler to point at.
		if tidy, err := format.Source([]byte(text)); err == nil {
			text = string(tidy)
		}
		files[fmt.Sprintf("program%d.go", seed)] = text
	}
	return files
}

// program is the state of writing one.
type program struct {
	*rand.Rand
	seed  uint64
	decls strings.Builder
	names int

	numbers    []*typ // The few types that this program favours, so that its variables meet.
	composites []*typ
	fields     []string // The rule's ports.
	faulty     bool     // Whether an index, a divisor or a shift may go unchecked.
	budget     int      // Statements left.
	calls      int      // Heavy calls left: draws and maths.

	scope
}

// scope is what the code in hand may use.
type scope struct {
	vars    []variable
	funcs   []function
	jumps   []*jump
	generic *typ
	results []*typ
	sink    string // A uint32 that takes in each variable's last value; none in a pure function.

	inRule, returns, pure, uniform bool
	rounds                         int // How often the code may run for one agent.
	depth                          int
}

func newProgram(seed uint64) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, seed))}
	p.seed, p.faulty, p.budget, p.calls, p.rounds = seed, p.oneIn(3), 6+p.IntN(24), p.IntN(5), 1
	p.numbers = []*typ{float32Type, int32Type}
	for range 1 + p.IntN(4) {
		p.numbers = append(p.numbers, choose(p, numberTypes...))
	}
	p.composites = []*typ{vecType, pairOf(p.number()), arrayOf(p.number(), 1+p.IntN(5))}
	p.composites = append(p.composites, p.newStruct("Inner", 1+p.IntN(3)))
	p.composites = append(p.composites, arrayOf(choose(p, p.composites...), 2))
	return p
}

func (p *program) oneIn(n int) bool { return p.IntN(n) == 0 }

func choose[T any](p *program, options ...T) T { return options[p.IntN(len(options))] }

// either writes one of several things. One that returns nothing does not apply here.
func (p *program) either(options ...func() string) string {
	for {
		if text := choose(p, options...)(); text != "" {
			return text
		}
	}
}

func (p *program) name(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

func (p *program) global(prefix string) string { return fmt.Sprint(p.name(prefix), "Of", p.seed) }

// nested runs write in a scope of its own.
func (p *program) nested(write func() string) string {
	outer := p.scope
	defer func() { p.scope = outer }()
	return write()
}

func (p *program) write() string {
	for range p.IntN(3) {
		p.helper()
	}
	kernel := p.rule
	if p.seed%4 == 3 {
		kernel = p.column
	}
	text := kernel()
	return p.decls.String() + text
}

func (p *program) rule() string {
	agent := p.newStruct("Agent", 2+p.IntN(5), part{"X", float32Type}, part{"Y", float32Type}, part{"Sum", uint32Type})
	params := []part{{"K", float32Type}, {"N", int32Type}}
	for range 1 + p.IntN(4) {
		params = append(params, part{p.name("P"), choose(p, p.anyType(), sliceOf(p.anyType()), arrayOf(p.anyType(), 1+p.IntN(9)))})
	}
	p.vars = []variable{{text: "(*a)", typ: agent, writable: true}}
	for _, param := range params {
		field := param.name + " " + param.typ.name
		p.vars = append(p.vars, variable{text: "r." + param.name, typ: param.typ, uniform: true})
		if p.oneIn(6) {
			field = param.name + " *" + param.typ.name
			p.vars[len(p.vars)-1].text = "(*r." + param.name + ")"
		}
		p.fields = append(p.fields, field)
	}
	p.inRule, p.returns, p.sink = true, true, "a.Sum"
	body := p.block(p.budget)
	return fmt.Sprintf("type Rule%d struct {\n%s\n}\n\n//shoal:kernel\nfunc (r *Rule%[1]d) Step(a *%[3]s, c *step.Ctx) {\n%s}\n",
		p.seed, strings.Join(p.fields, "\n"), agent.name, body)
}

func (p *program) column() string {
	params, tables := "sum []uint32, x []float32, k float32", ""
	p.vars = []variable{{text: "x[i]", typ: float32Type}, {text: "k", typ: float32Type, uniform: true}, {text: "i", typ: intType}}
	for range 1 + p.IntN(5) {
		name, t := p.name("p"), p.scalar()
		v, declared := variable{text: name + "[i]", typ: t, writable: !p.oneIn(3)}, sliceOf(t)
		switch isScalar := p.oneIn(4); {
		case isScalar:
			declared = p.anyType()
			v = variable{text: name, typ: declared, uniform: true}
		case p.oneIn(4):
			v, tables = variable{text: name, typ: declared, uniform: true}, tables+"//shoal:table "+name+"\n"
		}
		p.vars, params = append(p.vars, v), params+", "+name+" "+declared.name
	}
	p.sink, p.jumps = "sum[i]", []*jump{{continues: true}}
	return fmt.Sprintf("//shoal:kernel Column%d\n%sfunc column%[1]d(%[3]s) {\nfor i := range sum {\n%ssum[i]++\n}\n}\n",
		p.seed, tables, params, p.block(p.budget))
}
