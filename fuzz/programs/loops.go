package programs

import (
	"fmt"
	"strings"
)

// maxRounds bounds the product of nested loops' rounds.
const maxRounds = 1500

// repeat writes a loop of up to so many rounds. Its head may declare variables, and open the body itself.
func (p *program) repeat(rounds int, head func() string) string {
	if p.rounds*rounds > maxRounds {
		return ""
	}
	return p.breakable(true, func() string {
		first, text := len(p.vars), head()
		p.rounds *= rounds
		if !strings.HasSuffix(text, "\n") {
			text += " {\n"
		}
		return text + p.blockFrom(first, 1+p.IntN(4)) + "}"
	})
}

// counter declares a variable that the body may only read.
func (p *program) counter(t *typ) string { return p.declare(t, false) }

func (p *program) loop() string {
	t := p.integer()
	limit := func() string {
		if p.oneIn(3) {
			return fmt.Sprint(t.name, "(", p.IntN(6), ")")
		}
		return "(" + p.maybeUniform(func() string { return p.expr(t, 1) }) + choose(p, " & 7)", " % 6)")
	}
	short := func(head func(limit string) string) func() string {
		return func() string { return p.repeat(6, func() string { return head(limit()) }) }
	}
	return p.either(
		short(func(n string) string { return "for " + p.counter(t) + " := range " + n }),
		short(func(n string) string { return "for range " + n }),
		short(func(n string) string {
			return fmt.Sprintf("for %s := %s(0); %[1]s < %[3]s; %[1]s++", p.counter(t), t.name, n)
		}),
		short(func(n string) string { return fmt.Sprintf("for %s := %s; %[1]s > 0; %[1]s /= 2", p.counter(t), n) }),
		short(func(n string) string {
			return fmt.Sprintf("for %s := %s; %[1]s > 0 && %[3]s; %[1]s--", p.name("fuel"), n, p.condition())
		}),
		short(func(n string) string {
			return fmt.Sprintf("for %s := %s; ; {\nif %[1]s <= 0 {\nbreak\n}\n%[1]s--\n", p.counter(t), n)
		}),
		short(func(n string) string { return "for " + p.counter(int32Type) + " := range upTo(int32(" + n + "))" }),
		short(func(n string) string {
			return fmt.Sprintf("for %s := range where(upTo(int32(%s)), func(i int32) bool { return i != 2 })", p.counter(int32Type), n)
		}),
		p.rangeValues, p.rangeValues, p.rangeTable, p.rangeTable,
		func() string {
			// This one outlasts what is unrolled, and sometimes a stretch between two pauses.
			n := choose(p, 33, 40, 1100)
			if text := p.repeat(n, func() string { return fmt.Sprint("for ", p.counter(intType), " := range ", n) }); text != "" {
				return text
			}
			return p.update() + "\n"
		},
	)
}

func (p *program) rangeValues() string {
	return p.repeat(5, func() string {
		if p.oneIn(2) {
			x := p.expr(float32Type, 1)
			return fmt.Sprintf("for %s, %s := range halves(%s)", p.counter(uint8Type), p.declare(float32Type, true), x)
		}
		t := p.anyType()
		a, b := p.expr(t, 1), p.operand(t, 1)
		return fmt.Sprintf("for %s := range both[%s](%s, %s)", p.declare(t, true), t.name, a, b)
	})
}

func (p *program) rangeTable() string {
	over, t := p.place(func(t *typ) bool { return t.kind >= array }, false, 1)
	if t == nil {
		return ""
	}
	return p.repeat(map[kind]int{array: t.size, slice: 2 * shortestTable}[t.kind], func() string {
		if t.kind == slice && p.oneIn(3) {
			lo := p.maybeUniform(func() string { return p.expr(p.integer(), 1) })
			// Go lets a slice grow to its capacity, and a kernel does not.
			over = fmt.Sprintf("%s[%s&3:min(len(%[1]s), 9)]", over, lo)
		}
		return fmt.Sprintf("for %s, %s := range %s", p.counter(intType), p.declare(t.parts[0].typ, true), over)
	})
}
