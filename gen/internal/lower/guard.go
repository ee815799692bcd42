package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
)

func (l *lowering) guard(v *ir.Value) {
	done, other, context := l.NewLabel("join"), l.NewLabel("arm"), l.Context
	var skipped []*ir.Value
	for _, phi := range v.Phis {
		l.define(phi)
		skipped = append(skipped, phi.Args[0])
	}
	run := func() {
		// A guard around a loop is there for safety, and is seldom skipped.
		if !ir.Contains(v.Body, ir.Loop) || v.Imm == ir.Rare {
			l.Context.Guarded = true
			l.Context.Frequency /= [...]float64{ir.Unknown: 2, ir.Rare: 64}[v.Imm]
		}
		l.body(v.Body)
		l.advancePhis(v, nil)
	}
	skip := func() {
		if v.Imm != ir.Rare {
			l.Context.Guarded, l.Context.Frequency = true, context.Frequency/4
		}
		l.advancePhis(v, skipped)
	}
	// The likelier arm falls through, and the other goes out of line.
	needed := l.Any(l.reg(v.Args[0]))
	likely, unlikely, toUnlikely := run, skip, needed.Not()
	if v.Imm == ir.Rare {
		likely, unlikely, toUnlikely = skip, run, needed
	}
	l.Branch(toUnlikely, other)
	l.OutOfLine(func() {
		l.mark(other)
		unlikely()
		l.Jump(done)
	})
	l.Context = context
	l.forget()
	likely()
	l.Context = context
	l.mark(done)
}

// advancePhis sets all of a region's Phis at once, to next if that is given.
func (l *lowering) advancePhis(region *ir.Value, next []*ir.Value) {
	var temps, carried []machine.Reg
	for i, phi := range region.Phis {
		v := phi.Args[1]
		if next != nil {
			v = next[i]
		}
		for half, r := range distinct(l.values[phi]) {
			temps, carried = append(temps, l.newReg(phi.Type)), append(carried, r)
			l.Move(temps[len(temps)-1], l.pair(v)[half])
		}
	}
	for i, r := range carried {
		l.Move(r, temps[i])
	}
}
