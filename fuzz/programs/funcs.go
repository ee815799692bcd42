package programs

import (
	"fmt"
	"slices"
	"strings"
)

// function is a helper or a closure. One that is not pure is called only as a statement of its own.
type function struct {
	name            string
	params, results []*typ
	generic         *typ
	pure, pointer   bool // With pointer, it takes the address of its first argument.
	rounds          int
}

// helperRounds is the room that a function's loops get.
const helperRounds = 8

// function writes a signature and a body.
func (p *program) function(f *function) string {
	return p.nested(func() string {
		p.jumps, p.results, p.returns, p.uniform = nil, nil, true, false
		f.rounds, p.rounds, p.depth = helperRounds, maxRounds/helperRounds, max(p.depth, maxDepth-2)
		if p.vars = slices.Clone(p.vars); f.pure {
			p.pure, p.sink = true, ""
			for i := range p.vars {
				p.vars[i].writable = false
			}
		}
		first := len(p.vars)
		var params, results []string
		f.pointer = !f.pure && p.oneIn(2)
		for i, t := range []*typ{p.number(), p.anyType(), p.anyType()}[:1+p.IntN(3)] {
			name := p.declare(t, true)
			if f.params = append(f.params, t); i == 0 && f.pointer {
				p.vars[len(p.vars)-1].text, name = "(*"+name+")", name+" *"
			}
			params = append(params, name+" "+t.name)
		}
		count, named := p.IntN(4), p.oneIn(2)
		if f.pure {
			count = 1
		}
		for range count {
			t, name := p.anyType(), ""
			if named {
				name = p.declare(t, true) + " "
			}
			f.results, results = append(f.results, t), append(results, name+t.name)
		}
		p.results = f.results
		body, end := p.blockFrom(first, 1+p.IntN(3)), p.returnStmt()
		if named && p.oneIn(2) {
			end = "return"
		}
		return fmt.Sprintf("(%s) (%s) {\n%s%s\n}", strings.Join(params, ", "), strings.Join(results, ", "), body, end)
	})
}

// helper declares a function, perhaps a generic one.
func (p *program) helper() {
	f, constraint := function{name: p.global("helper"), pure: p.oneIn(2)}, ""
	if p.oneIn(3) {
		f.generic = choose(p, basic("T", signed, 0), basic("T", float, 0))
		constraint = map[kind]string{signed: "[T integer]", float: "[T float]"}[f.generic.kind]
	}
	p.generic = f.generic
	text := p.function(&f)
	p.generic, p.funcs, p.budget = nil, append(p.funcs, f), p.budget+2
	fmt.Fprintf(&p.decls, "func %s%s%s\n\n", f.name, constraint, text)
}

func (p *program) closure() string {
	f := function{name: p.name("closure"), pure: p.pure || p.oneIn(2)}
	text := fmt.Sprintf("%s := func%s\n_ = %[1]s", f.name, p.function(&f))
	p.funcs = append(slices.Clip(p.funcs), f)
	return text + "\n" + p.impureCall()
}

// instance picks a function that suits, and a type for its type parameter.
func (p *program) instance(pure bool) (f function, ok bool) {
	options := slices.DeleteFunc(slices.Clone(p.funcs), func(f function) bool { return f.pure != pure || p.rounds*f.rounds > 2*maxRounds })
	if len(options) == 0 || p.uniform || !pure && p.pure {
		return f, false
	}
	if f = choose(p, options...); f.generic == nil {
		return f, true
	}
	arg := p.integer()
	if f.generic.kind == float {
		arg = choose(p, float32Type, float64Type, basic("Metres", float, 32))
	}
	substitute := func(types []*typ) (concrete []*typ) {
		for _, t := range types {
			concrete = append(concrete, map[bool]*typ{true: arg, false: t}[t.is(f.generic)])
		}
		return concrete
	}
	f.name, f.params, f.results = f.name+"["+arg.name+"]", substitute(f.params), substitute(f.results)
	return f, true
}

func (p *program) arguments(f function, depth int) (args []string) {
	for _, t := range f.params {
		args = append(args, p.operand(t, depth))
	}
	return args
}

func (p *program) pureCall(t *typ, depth int) string {
	f, ok := p.instance(true)
	switch {
	case !ok || !f.results[0].is(t) && (!t.isNumber() || !f.results[0].isNumber()):
		return ""
	case len(f.params) == 1 && f.params[0].is(f.results[0]):
		return convert(t, f.results[0], p.call("twice", f.name, p.expr(f.params[0], depth)))
	}
	return convert(t, f.results[0], p.call(f.name, p.arguments(f, depth/2)...))
}

func (p *program) impureCall() string {
	f, ok := p.instance(false)
	if !ok {
		return ""
	}
	args := p.arguments(f, 1)
	if f.pointer {
		if to, t := p.place(f.params[0].is, true, 1); t != nil {
			args[0] = "&" + to
		} else {
			args[0] = "new(" + args[0] + ")"
		}
	}
	var names []string
	for _, t := range f.results {
		names = append(names, p.declare(t, true))
	}
	if names == nil {
		return p.call(f.name, args...)
	}
	return strings.Join(names, ", ") + " := " + p.call(f.name, args...)
}
