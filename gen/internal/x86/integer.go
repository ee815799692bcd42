package x86

import (
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// bySize holds an instruction's forms for 1, 4 and 8 bytes.
type bySize [machine.IntegerSize + 1]mnemonic

func sizes(long, quad func(a, b operand.Op) (*avo.Instruction, error)) bySize {
	return bySize{4: binary(long), 8: binary(quad)}
}

var (
	moves    = bySize{1: binary(x86.MOVB), 4: binary(x86.MOVL), 8: binary(x86.MOVQ)}
	compares = bySize{1: binary(x86.CMPB), 4: binary(x86.CMPL), 8: binary(x86.CMPQ)}
	// extensions is by whether the source is signed, and then by its size.
	extensions = map[bool]bySize{
		false: {1: binary(x86.MOVBLZX), 2: binary(x86.MOVWLZX)},
		true:  {1: binary(x86.MOVBLSX), 2: binary(x86.MOVWLSX)},
	}
)

var conditions = [...]struct {
	jump mnemonic
	move bySize
}{
	op.Equal:        {unary(x86.JEQ), sizes(x86.CMOVLEQ, x86.CMOVQEQ)},
	op.NotEqual:     {unary(x86.JNE), sizes(x86.CMOVLNE, x86.CMOVQNE)},
	op.Less:         {unary(x86.JLT), sizes(x86.CMOVLLT, x86.CMOVQLT)},
	op.GreaterEqual: {unary(x86.JGE), sizes(x86.CMOVLGE, x86.CMOVQGE)},
	op.LessEqual:    {unary(x86.JLE), sizes(x86.CMOVLLE, x86.CMOVQLE)},
	op.Greater:      {unary(x86.JGT), sizes(x86.CMOVLGT, x86.CMOVQGT)},
	op.Below:        {unary(x86.JB), sizes(x86.CMOVLCS, x86.CMOVQCS)},
	op.AboveEqual:   {unary(x86.JAE), sizes(x86.CMOVLCC, x86.CMOVQCC)},
	op.BelowEqual:   {unary(x86.JBE), sizes(x86.CMOVLLS, x86.CMOVQLS)},
	op.Above:        {unary(x86.JA), sizes(x86.CMOVLHI, x86.CMOVQHI)},
	op.Negative:     {unary(x86.JS), sizes(x86.CMOVLMI, x86.CMOVQMI)},
	op.NotNegative:  {unary(x86.JNS), sizes(x86.CMOVLPL, x86.CMOVQPL)},
}

// integerRules ignore Operation.Tested, since all this arithmetic sets the flags.
var integerRules = machine.Rules{
	op.Jump:   func(b *machine.Builder, o machine.Operation) { emit(b, unary(x86.JMP), in(o.X)) },
	op.Branch: func(b *machine.Builder, o machine.Operation) { emit(b, conditions[o.Cond].jump, in(o.X)) },
	op.Align:  func(b *machine.Builder, _ machine.Operation) { emit(b, mnemonic(pcalign).with(32)) },
	op.Return: func(b *machine.Builder, _ machine.Operation) {
		emit(b, nullary(x86.VZEROUPPER)) // Go's SSE code is slow while the upper halves are in use.
		emit(b, nullary(x86.RET))
	},

	op.Set: set,
	op.SetIf: func(b *machine.Builder, o machine.Operation) {
		sized(b, conditions[o.Cond].move, in(o.X), inOut(o.Dst))
	},
	op.Clear: func(b *machine.Builder, o machine.Operation) {
		emit(b, binary(x86.XORL), out(low32(o.Dst)), out(low32(o.Dst)))
	},
	op.SignExtend: func(b *machine.Builder, o machine.Operation) {
		emit(b, binary(x86.MOVLQSX), in(low32(o.X)), out(o.Dst))
	},
	op.Address:  func(b *machine.Builder, o machine.Operation) { emit(b, binary(x86.LEAQ), in(o.X), out(o.Dst)) },
	op.Prefetch: func(b *machine.Builder, o machine.Operation) { emit(b, unary(x86.PREFETCHT0), in(o.X)) },
	op.Compare:  compare,

	op.Add:           update(sizes(x86.ADDL, x86.ADDQ)),
	op.Sub:           update(sizes(x86.SUBL, x86.SUBQ)),
	op.And:           update(sizes(x86.ANDL, x86.ANDQ)),
	op.Xor:           update(sizes(x86.XORL, x86.XORQ)),
	op.Mul:           multiply,
	op.ShiftLeft:     shift(bySize{4: x86.SHLL, 8: x86.SHLQ}),
	op.ShiftRight:    shift(bySize{4: x86.SHRL, 8: x86.SHRQ}),
	op.Negate:        inPlace(bySize{4: unary(x86.NEGL), 8: unary(x86.NEGQ)}),
	op.Increment:     inPlace(bySize{4: unary(x86.INCL), 8: unary(x86.INCQ)}),
	op.Decrement:     inPlace(bySize{4: unary(x86.DECL), 8: unary(x86.DECQ)}),
	op.CountOnes:     derive(sizes(x86.POPCNTL, x86.POPCNTQ)),
	op.TrailingZeros: derive(sizes(x86.TZCNTL, x86.TZCNTQ)),
	op.ClearLowest: func(b *machine.Builder, o machine.Operation) {
		sized(b, sizes(x86.BLSRL, x86.BLSRQ), in(o.Dst), out(o.Dst))
	},
	op.KeepLowest: func(b *machine.Builder, o machine.Operation) {
		sized(b, bySize{4: ternary(x86.BZHIL), 8: ternary(x86.BZHIQ)}, in(o.X), in(o.Dst), out(o.Dst))
	},
}

// pcalign is a directive to the assembler, of which avo knows nothing.
func pcalign(o ...operand.Op) (*avo.Instruction, error) {
	return &avo.Instruction{Opcode: "PCALIGN", Operands: o}, nil
}

// low32 returns the low half of an integer register, and any other operand as it is.
func low32(o machine.Operand) machine.Operand {
	if r, ok := o.(machine.Reg); ok && r.Class() == machine.Integers {
		return r.Int32()
	}
	return o
}

// sized emits the form of an instruction that fits its narrowest operand.
func sized(b *machine.Builder, forms bySize, args ...machine.Arg) {
	size := machine.IntegerSize
	for _, a := range args {
		if r, ok := a.Operand.(machine.Reg); ok {
			size = min(size, r.Size)
		} else if m, ok := a.Operand.(machine.Mem); ok && m.Size > 0 {
			size = min(size, m.Size)
		}
	}
	for i, a := range args {
		if r, ok := a.Operand.(machine.Reg); ok {
			args[i].Operand = r.Low(size)
		}
	}
	if size == 1 {
		emit(b, forms[size].spelling(asByte), args...)
	} else {
		emit(b, forms[size], args...)
	}
}

func update(forms bySize) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { sized(b, forms, in(o.X), inOut(o.Dst)) }
}

func derive(forms bySize) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { sized(b, forms, in(o.X), out(o.Dst)) }
}

func inPlace(forms bySize) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { sized(b, forms, inOut(o.Dst)) }
}

func shift(forms bySize) machine.Rule {
	return update(bySize{4: forms[4].spelling(asByte), 8: forms[8].spelling(asByte)})
}

func set(b *machine.Builder, o machine.Operation) {
	from, _ := o.X.(machine.Mem)
	switch to, _ := o.Dst.(machine.Mem); {
	case from.Narrow():
		emit(b, extensions[from.Signed][from.Size], in(from), out(low32(o.Dst)))
	case to.Area == machine.Parameter && to.Size == machine.IntegerSize:
		emit(b, moves[to.Size].spelling(asDecimal), in(o.X), out(to)) // A status reads best so.
	default:
		sized(b, moves, in(o.X), out(o.Dst))
	}
}

func compare(b *machine.Builder, o machine.Operation) {
	switch _, inRegister := o.X.(machine.Reg); {
	case o.Y != machine.Imm(0):
		sized(b, compares, in(o.X), in(o.Y))
	case inRegister:
		sized(b, sizes(x86.TESTL, x86.TESTQ), in(o.X), in(o.X))
	default:
		sized(b, bySize{1: compares[1], 4: compares[4].spelling(asByte), 8: compares[8].spelling(asByte)}, in(o.X), in(o.Y))
	}
}

func multiply(b *machine.Builder, o machine.Operation) {
	if _, byConstant := o.X.(machine.Imm); byConstant {
		sized(b, bySize{4: ternary(x86.IMUL3L), 8: ternary(x86.IMUL3Q)}, in(o.X), in(o.Dst), out(o.Dst))
	} else {
		sized(b, bySize{4: x86.IMULL, 8: x86.IMULQ}, in(o.X), inOut(o.Dst))
	}
}

// spelling returns the instruction with its constants written another way, by which avo tells some forms apart.
func (m mnemonic) spelling(as func(operand.U32) operand.Op) mnemonic {
	return func(o ...operand.Op) (*avo.Instruction, error) {
		for i := range o {
			if n, ok := o[i].(operand.U32); ok {
				o[i] = as(n)
			}
		}
		return m(o...)
	}
}

func asDecimal(n operand.U32) operand.Op { return operand.I32(n) }

// asByte leaves a larger constant as it is, for avo to refuse.
func asByte(n operand.U32) operand.Op {
	if n > 0xff {
		return n
	}
	return operand.U8(n)
}
