package programs

import "fmt"

// This file writes the shapes of code that the compiler treats specially, which chance alone would seldom give.

// arrayLoop counts an index up or down through a local array, from a start that may differ between lanes.
func (p *program) arrayLoop() string {
	size, index := 2+p.IntN(7), choose(p, intType, intType, int32Type, uint8Type)
	elem := choose(p, p.scalar(), intType, vecType)
	bound := func() string {
		if p.faulty && p.oneIn(3) {
			return "(" + p.expr(index, 1) + " % 11)"
		}
		return fmt.Sprintf("min(max(%s, 0), %d)", p.maybeUniform(func() string { return p.expr(index, 1) }), size-1)
	}
	fill, start, end := p.operand(elem, 1), bound(), bound()
	array := p.declare(arrayOf(elem, size), true)
	text := fmt.Sprintf("var %s [%d]%s\n%[1]s[%[4]s] = %[5]s\n", array, size, elem.name, start, fill)
	i := p.name("at")
	text += fmt.Sprintf("%s := %s(%s)\n", i, index.name, start)
	p.vars = append(p.vars, variable{text: i, typ: index})
	return text + p.repeat(11, func() string {
		fuel, move := p.name("fuel"), fmt.Sprintf("%s[%s] = %s\n", array, i, p.operand(elem, 1))
		switch p.IntN(4) {
		case 0:
			return fmt.Sprintf("for ; %s > 0 && %s; %[1]s-- {\n%[3]s[%[1]s] = %[3]s[%[1]s-1]\n", i, p.condition(), array)
		case 1:
			return fmt.Sprintf("for ; %s < %s; %[1]s++ {\n%[3]s", i, end, move)
		case 2:
			return fmt.Sprintf("for %s := range %s {\n%s[%[1]s], %[3]s[%[4]s] = %[3]s[%[4]s], %[3]s[%[1]s]\n", fuel, end, array, i)
		}
		// The index may also jump back, so that a lane is left over when the rounds that were written out have run.
		return fmt.Sprintf("for %s := 9; %[1]s > 0 && %[2]s < %[3]d; %[2]s++ {\n%[4]sif %[1]s--; %[5]s {\n%[2]s /= 2\n}\n", fuel, i, size, move, p.condition())
	})
}

// countingLoop steps an int in a loop, where the compiler may keep it in 32 bits.
func (p *program) countingLoop() string {
	start := choose(p, "0", "0", "-3", "1 << 28", "1<<31 - 2", "int("+p.expr(uint8Type, 1)+")", p.expr(intType, 1))
	n := p.declare(intType, true)
	step := choose(p, "++", "++", "--", " += 8", " += int("+p.expr(uint8Type, 1)+" & 3)", " = min("+n+"+1, 5)", " *= 1 << 15", " += "+p.expr(intType, 1))
	return fmt.Sprintf("var %s int = %s\n", n, start) + p.repeat(6, func() string {
		return fmt.Sprintf("for range %s & 5 {\nif %s {\n%s%s\n}\n", p.expr(int32Type, 1), p.condition(), n, step)
	})
}

// stencil reads a column function's table at the loop's index and a shared offset.
func (p *program) stencil() string {
	var tables []variable
	for _, v := range p.vars {
		if v.typ.kind == slice {
			tables = append(tables, v)
		}
	}
	if p.inRule || p.sink != "sum[i]" || len(tables) == 0 {
		return ""
	}
	table := choose(p, tables...)
	offset := p.nested(func() string {
		p.uniform = true
		return choose(p, "0", "1", "2 - 1", "("+p.expr(intType, 1)+" & 3)", "("+p.expr(intType, 1)+" % 3)")
	})
	at := choose(p, "i + "+offset, offset+" + i", "i + 1<<40 + "+offset+" - 1<<40", "int32(i) + int32("+offset+")")
	read := p.declare(table.typ.parts[0].typ, true)
	if p.faulty {
		return fmt.Sprintf("%s := %s[%s]", read, table.text, at)
	}
	return fmt.Sprintf("var %s %s\nif at := int(%s); at >= 0 && at < len(%s) {\n%[1]s = %[4]s[at]\n}", read, table.typ.parts[0].typ.name, at, table.text)
}
