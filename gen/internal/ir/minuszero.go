package ir

// mayBeMinusZero tells whether a float may be -0, given the same of its arguments. It rests on x+y being -0 only if both
// are, x-y only if x is, and a square never.
func mayBeMinusZero(v *Value, may func(*Value) bool) bool {
	switch v.Op {
	case Const:
		return v.Type == F32 && v.Imm == 1<<31 || v.Type == F64 && v.Imm == 1<<63
	case Add:
		return may(v.Args[0]) && may(v.Args[1])
	case Sub, Result:
		return may(v.Args[0])
	case Mul:
		return v.Args[0] != v.Args[1]
	case Phi, Select:
		return may(v.Args[len(v.Args)-2]) || may(v.Args[len(v.Args)-1])
	}
	return true
}

// MinusZeros returns a test for the floats of a finished function that may be -0.
func MinusZeros(f *Func) func(*Value) bool {
	found := map[*Value]bool{}
	may := func(v *Value) bool { return found[v] || v.Op == Const && mayBeMinusZero(v, nil) }
	for grown := true; grown; {
		grown = false
		Walk(f.Body, func(v *Value) {
			if !found[v] && mayBeMinusZero(v, may) {
				found[v], grown = true, true
			}
		})
	}
	return may
}

// mayBeMinusZero is that test while the function is being built, when a Phi may yet be given any value.
func (b *Builder) mayBeMinusZero(v *Value) bool {
	may, known := b.minusZeros[v]
	if !known {
		may = v.Op == Phi || mayBeMinusZero(v, b.mayBeMinusZero)
		b.minusZeros[v] = may
	}
	return may
}
