package programs

import (
	"fmt"
	"slices"
	"strings"
)

// port returns a field of the rule with the given type: a new one, or if it may be shared, perhaps an old one.
func (p *program) port(typeName string, shared bool) string {
	for _, field := range p.fields {
		if name, ok := strings.CutSuffix(field, " "+typeName); ok && shared && !p.oneIn(4) {
			return "r." + name
		}
	}
	name := p.name("Port")
	p.fields = append(p.fields, name+" "+typeName)
	return "r." + name
}

// noteType has a number of each width. Programs share their types of message, since each costs a build much time.
var noteType = &typ{name: "Note", kind: structure, parts: []part{
	{"Weight", float32Type}, {"Count", int32Type}, {"Mass", float64Type}, {"From", uint64Type}, {"At", vecType},
	{"Short", arrayOf(basic("int16", signed, 16), 2)}, {"Kind", uint8Type}, {"Live", boolType},
}}

func (p *program) message() *typ {
	return choose(p, noteType, noteType, noteType, noteType, basic("int8", signed, 8), &typ{name: "struct{}", kind: structure})
}

// position writes the coordinates of a message or a query.
func (p *program) position(dims int) string {
	own, at := p.oneIn(2), []string{"a.X", "a.Y", "1.5"}[:dims]
	for i := range at {
		if !own {
			at[i] = p.expr(float32Type, 1)
		}
		if !p.faulty || !p.oneIn(3) {
			at[i] = "finite(" + at[i] + ")"
		}
	}
	return strings.Join(at, ", ")
}

func (p *program) cell(dims int) string {
	return strings.Join([]string{p.expr(int32Type, 1) + "&15", p.expr(int32Type, 1) + "&15", p.expr(int32Type, 0) + "&1"}[:dims], ", ")
}

// read loops over messages.
func (p *program) read() string {
	if !p.inRule {
		return ""
	}
	m, dims := p.message(), choose(p, 2, 2, 3)
	// over names the message, and its offset if the list has one.
	over := func(rounds int, list string, offset *typ, query func() string) string {
		return p.repeat(rounds, func() string {
			source := p.port(fmt.Sprintf("messaging.%s[%s]", list, m.name), true) + "." + query()
			names := p.counter(m)
			if p.vars[len(p.vars)-1].text = "(*" + names + ")"; offset != nil {
				names += ", " + p.declare(offset, true)
			}
			return "for " + names + " := range " + source
		})
	}
	offset := func(name string, t *typ, more ...part) *typ {
		parts := []part{{"DX", t}, {"DY", t}, {"DZ", t}}[:dims]
		return &typ{name: fmt.Sprint("messaging.", name, dims, "D"), kind: structure, parts: append(parts, more...)}
	}
	switch p.IntN(8) {
	case 0:
		return over(24, "In", nil, func() string { return choose(p, "All()", "Others(c)") })
	case 1:
		return over(12, "BucketIn", nil, func() string { return choose(p, "Of(", "Others(c, ") + p.expr(uint64Type, 1) + "&15)" })
	case 2:
		return over(26, fmt.Sprint("GridIn", dims, "D"), offset("CellOffset", int32Type), func() string {
			return p.call(choose(p, "Moore", "VonNeumann"), p.cell(dims), choose(p, "1", p.expr(int32Type, 0)+"&1"))
		})
	}
	return over(16, fmt.Sprint("In", dims, "D"), offset("Offset", float32Type, part{"D2", float32Type}), func() string {
		radius := choose(p, "1.5", "reach("+p.vars[1].text+")", "reach("+p.expr(float32Type, 1)+")")
		return choose(p, "Near(", "Near(", "Others(c, ") + p.position(dims) + ", " + radius + ")"
	})
}

// force is a neighbour loop whose heavy work hangs on a few numbers, which the compiler splits in three.
func (p *program) force() string {
	if !p.inRule || p.pure || p.rounds*16 > maxRounds {
		return ""
	}
	sums := []string{p.declare(float32Type, true), p.declare(float32Type, true)}
	return fmt.Sprintf("var %s float32\n", strings.Join(sums, ", ")) + p.nested(func() string {
		head := fmt.Sprintf("for m, at := range %s.Near(%s, 2) {\n_, _ = m, at\n", p.port("messaging.In2D[Note]", true), p.position(2))
		all := p.vars
		p.vars = slices.DeleteFunc(slices.Clone(all), func(v variable) bool { return !v.uniform })
		for range 1 + p.IntN(2) {
			p.vars = append(p.vars, choose(p, variable{text: "at.D2", typ: float32Type}, variable{text: "m.Weight", typ: float32Type},
				variable{text: "m.Kind", typ: uint8Type}, variable{text: "m.Mass", typ: float64Type}, variable{text: "a.X", typ: float32Type}))
		}
		p.funcs, p.inRule, p.calls, p.rounds = nil, false, p.calls+1, p.rounds*16
		text := fmt.Sprintf("%sf := kernels.%s(at.D2 + %s) / %s\n", head, choose(p, "Sin", "Exp", "Log", "Tanh"), p.expr(float32Type, 3), p.expr(float32Type, 2))
		if p.vars = append(p.vars, variable{text: "f", typ: float32Type}); p.oneIn(2) {
			text += "if " + p.expr(boolType, 2) + " {\n" + choose(p, "continue", "f = "+p.expr(float32Type, 2), sums[1]+"++") + "\n}\n"
		}
		p.vars = append(p.vars, all...)
		return fmt.Sprintf("%s%s += f * at.DX\n%s -= f * %s\n}", text, sums[0], sums[1], choose(p, "at.DY", "m.At.X", p.expr(float32Type, 1)))
	})
}

// output writes to a port, or looks something up in one.
func (p *program) output() string {
	if !p.inRule || p.pure {
		return ""
	}
	m, dims := p.message(), choose(p, 2, 2, 3)
	// once writes what an agent may do only once, and so mostly not in a loop.
	once := func(list, method string, rest func() string) func() string {
		return func() string {
			if p.rounds > 1 && !p.faulty {
				return ""
			}
			return p.port(list+"["+m.name+"]", p.faulty) + "." + method + "(c, " + p.operand(m, 1) + rest() + ")"
		}
	}
	total := func(name string, types ...*typ) func() string {
		return func() string {
			t := choose(p, types...)
			return p.port("step."+name+"["+t.name+"]", true) + ".Add(c, " + p.expr(t, 2) + ")"
		}
	}
	lookUp := func(t *typ, text string) string { return p.declare(t, true) + " := " + text }
	nothing := func() string { return "" }
	return p.either(
		once("messaging.Out", "Emit", nothing),
		once(fmt.Sprint("messaging.Out", dims, "D"), "Emit", func() string { return ", " + p.position(dims) }),
		once("messaging.BucketOut", "Emit", func() string { return ", " + p.expr(uint64Type, 1) }),
		once("deferred.Births", "Add", nothing),
		total("Sum", int64Type, float64Type),
		total(choose(p, "Min", "Max"), int32Type, int64Type, float32Type, float64Type),
		func() string { return "if " + p.condition() + " {\nc.Die()\n}" },
		func() string {
			if p.oneIn(2) {
				return lookUp(boolType, p.port("messaging.ClaimIn", true)+".Won(c, "+choose(p, "c.ID()", p.expr(uint64Type, 1))+")")
			}
			return lookUp(m, p.port("messaging.GridIn2D["+m.name+"]", true)+".At("+p.expr(int32Type, 1)+", "+p.expr(int32Type, 1)+")")
		},
	)
}
