package programs

import (
	"fmt"
	"slices"
	"strings"
)

// maxDepth bounds nested statements.
const maxDepth = 4

// block writes up to n statements, and then uses each variable that they declared.
func (p *program) block(n int) string { return p.blockFrom(len(p.vars), n) }

// blockFrom is block for a statement that declares variables itself: those from first on.
func (p *program) blockFrom(first, n int) string {
	return p.nested(func() string {
		var text strings.Builder
		p.depth++
		for i := 0; i == 0 || i < n && p.budget > 0; i++ {
			p.budget--
			text.WriteString(p.statement() + "\n")
		}
		for _, v := range p.vars[first:] {
			text.WriteString(p.use(v) + "\n")
		}
		if p.depth > 1 && p.oneIn(10) {
			text.WriteString(p.departure() + "\n")
		}
		return text.String()
	})
}

func (p *program) body() string { return "{\n" + p.block(1+p.IntN(3)) + "}" }

// use lets a variable's last value show in the result, mostly. What is left out tests the pruning.
func (p *program) use(v variable) string {
	if p.sink == "" || p.oneIn(6) || !v.typ.holds((*typ).isScalar) {
		return "_ = " + v.text
	}
	text, t := p.descend(v.text, v.typ, (*typ).isScalar, 0)
	form := "uint32(%s)"
	switch {
	case t.kind == boolean:
		form = "pick[uint32](bool(%s), 1, 2)"
	case t.kind == float && t.bits == 32:
		form = "bits32(float32(%s))"
	case t.kind == float:
		form = "fold(bits64(float64(%s)))"
	case t.bits == 64:
		form = "fold(uint64(%s))"
	}
	return fmt.Sprintf("%s = %[1]s*31 + "+strings.Replace(form, "%s", "%[2]s", 1), p.sink, text)
}

func (p *program) statement() string {
	simple := []func() string{p.define, p.define, p.assign, p.assign, p.update, p.update, p.update, p.rareStatement, p.impureCall, p.output}
	if p.depth > 1 {
		simple = append(simple, p.leave, p.leave)
	}
	if p.depth > maxDepth || p.budget <= 0 {
		return p.either(simple...)
	}
	return p.either(append(simple, p.ifElse, p.ifElse, p.ifElse, p.switchOn, p.loop, p.loop, p.loop, p.read, p.read, p.force, p.closure, p.manyLiveValues,
		p.arrayLoop, p.countingLoop, p.stencil, p.stencil, p.stencil)...)
}

func (p *program) declare(t *typ, writable bool) string {
	name := p.name("v")
	p.vars = append(slices.Clip(p.vars), variable{text: name, typ: t, writable: writable})
	return name
}

func (p *program) define() string {
	t := p.anyType()
	if p.oneIn(6) {
		return "var " + p.declare(t, true) + " " + t.name
	}
	value := p.maybeUniform(func() string { return p.operand(t, p.IntN(4)) })
	return "var " + p.declare(t, true) + " " + t.name + " = " + value
}

func (p *program) assign() string {
	to, t := p.place((*typ).isValue, true, 2)
	if t == nil {
		return ""
	}
	if other, _ := p.place(t.is, true, 1); p.oneIn(5) {
		return fmt.Sprintf("%s, %s = %s, %s", to, other, choose(p, other, p.expr(t, 1)), to)
	}
	return to + " = " + p.operand(t, 1+p.IntN(3))
}

func (p *program) update() string {
	to, t := p.place((*typ).isNumber, true, 2)
	switch {
	case t == nil:
		return ""
	case p.oneIn(8):
		return to + choose(p, "++", "--")
	case p.oneIn(3):
		return to + choose(p, " += ", " -= ") + p.expr(t, p.IntN(3))
	}
	op, y := p.operation(t, p.IntN(3))
	return to + " " + op + "= " + y
}

// rareStatement is one of the rarer simple statements.
func (p *program) rareStatement() string {
	return p.either(
		func() string {
			to, t := p.place((*typ).isValue, true, 1)
			if t == nil {
				return p.define()
			}
			name := p.declare(t, true)
			p.vars[len(p.vars)-1].text = "(*" + name + ")"
			return name + " := &" + to
		},
		func() string {
			if to, t := p.place(vecType.is, true, 1); t != nil {
				return to + ".Scale(" + p.operand(float32Type, 1) + ")"
			}
			return ""
		},
		func() string {
			if to, t := p.place(func(t *typ) bool { return strings.HasPrefix(t.name, "Pair") }, true, 1); t != nil {
				return to + ".Swap()"
			}
			return ""
		},
		func() string {
			if !p.faulty {
				return ""
			}
			return "if " + p.condition() + " && " + p.condition() + " {\npanic(\"as planned\")\n}"
		},
	)
}

// manyLiveValues keeps more values alive than there are registers.
func (p *program) manyLiveValues() string {
	if !p.oneIn(6) || p.sink == "" {
		return ""
	}
	var lines []string
	for range 16 + p.IntN(30) {
		t := p.scalar()
		value := p.expr(t, 1)
		lines = append(lines, "var "+p.declare(t, true)+" "+t.name+" = "+value)
	}
	return strings.Join(append(lines, p.either(p.loop, p.read, p.ifElse)), "\n")
}

func (p *program) ifElse() string {
	text := "if " + p.condition() + " " + p.body()
	switch p.IntN(6) {
	case 0, 1:
		return text + " else " + p.body()
	case 2:
		return text + " else " + p.ifElse()
	}
	return text
}

func (p *program) switchOn() string {
	return p.breakable(false, func() string {
		tag, values, cases := "", p.Perm(8), 1+p.IntN(4)
		if p.oneIn(2) {
			tag = p.maybeUniform(func() string { return p.expr(p.integer(), 1) }) + " & 7"
		}
		text, fallback := "switch "+tag+" {\n", p.IntN(2*cases)
		for i := range cases {
			switch {
			case i == fallback:
				text += "default:\n"
			case tag == "":
				text += "case " + p.condition() + ":\n"
			default:
				text += fmt.Sprint("case ", values[i], choose(p, "", fmt.Sprint(", ", values[4+i])), ":\n")
			}
			if text += p.block(1 + p.IntN(2)); i < cases-1 && p.oneIn(4) {
				text += "fallthrough\n"
			}
		}
		return text + "}"
	})
}

// jump is a statement that break or continue may leave.
type jump struct {
	label             string
	breaks, continues bool
	labelled          bool
}

func (p *program) breakable(continues bool, write func() string) string {
	j := &jump{label: p.name("label"), breaks: true, continues: continues}
	text := p.nested(func() string {
		p.jumps = append(slices.Clip(p.jumps), j)
		return write()
	})
	if j.labelled {
		return j.label + ":\n" + text
	}
	return text
}

func (p *program) leave() string { return "if " + p.condition() + " {\n" + p.departure() + "\n}" }

// departure is a break, a continue or a return.
func (p *program) departure() string {
	if len(p.jumps) == 0 || p.returns && p.oneIn(5) {
		return p.returnStmt()
	}
	at := max(p.IntN(len(p.jumps)), p.IntN(len(p.jumps)))
	j, word := p.jumps[at], "break"
	if j.continues && (!j.breaks || p.oneIn(2)) {
		word = "continue"
	}
	switch {
	case at == len(p.jumps)-1:
		return word
	case j.label == "":
		return ""
	}
	j.labelled = true
	return word + " " + j.label
}

func (p *program) returnStmt() string {
	var values []string
	for _, t := range p.results {
		values = append(values, p.expr(t, 2))
	}
	return "return " + strings.Join(values, ", ")
}
