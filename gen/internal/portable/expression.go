package portable

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/gen/internal/ir"
)

// In these forms, X and Y stand for the arguments, and I and J for the same taken as signed. Quotients are rounded too:
// Go turns a division by a power of two into a product, which it may fuse.
var (
	common = map[ir.Op]string{
		ir.Add: "X + Y", ir.Sub: "X - Y", ir.Neg: "-X", ir.Eq: "X == Y", ir.Lt: "X < Y", ir.Le: "X <= Y",
		ir.Result: "X",
	}
	forms = [...]map[ir.Op]string{
		ir.Bool: {ir.And: "X && Y", ir.Or: "X || Y", ir.Xor: "X != Y", ir.Not: "!X"},
		ir.I32: {
			ir.Mul: "X * Y", ir.MulHi: "uint32(uint64(X) * uint64(Y) >> 32)",
			ir.Min: "uint32(shoalimpl.Min(I, J))", ir.Max: "uint32(shoalimpl.Max(I, J))",
			ir.And: "X & Y", ir.Or: "X | Y", ir.Xor: "X ^ Y", ir.Shl: "X << Y", ir.Shr: "X >> Y", ir.Sar: "uint32(I >> Y)",
			ir.Lt: "I < J", ir.Le: "I <= J", ir.Below: "X < Y",
			ir.Bitcast: "math.Float32frombits(X)", ir.Join: "math.Float64frombits(shoalimpl.Join(X, Y))",
		},
		ir.F32: {
			ir.Mul: "float32(X * Y)", ir.Div: "float32(X / Y)", ir.Sqrt: "float32(math.Sqrt(float64(X)))",
			ir.Abs: "math.Float32frombits(math.Float32bits(X) &^ (1 << 31))",
			ir.Min: "shoalimpl.Min(X, Y)", ir.Max: "shoalimpl.Max(X, Y)", ir.Bitcast: "math.Float32bits(X)",
		},
		ir.F64: {ir.Mul: "float64(X * Y)", ir.Div: "float64(X / Y)", ir.Sqrt: "math.Sqrt(X)", ir.Abs: "math.Abs(X)"},
	}
	roundings = [...]string{ir.ToEven: "RoundToEven", ir.Down: "Floor", ir.Up: "Ceil", ir.ToZero: "Trunc"}
	answers   = [...]string{ir.AnswerX: "X[0]", ir.AnswerY: "Y[0]", ir.AnswerZ: "Z[0]", ir.AnswerSeam: "Seam != 0", ir.AnswerMore: "More != 0"}
)

func (p *printer) signed(v *ir.Value) string {
	if v.Op == ir.Const {
		return fmt.Sprintf("int32(%d)", int32(v.Imm))
	}
	return "int32(" + p.name(v) + ")"
}

func (p *printer) expression(v *ir.Value) string {
	switch v.Op {
	case ir.Word:
		word := fmt.Sprintf("w%d", p.layout.Word(v))
		if p.rule {
			word = fmt.Sprintf("f.Words[%d]", p.layout.Word(v))
		}
		if v.Type == ir.F32 {
			return "math.Float32frombits(" + word + ")"
		}
		return word
	case ir.FMA:
		pkg := map[ir.Type]string{ir.F32: "shoalimpl", ir.F64: "math"}[v.Type]
		return fmt.Sprintf("%s.FMA(%s, %s, %s)", pkg, p.name(v.Args[0]), p.name(v.Args[1]), p.name(v.Args[2]))
	case ir.RowIndex:
		return "uint32(row)"
	case ir.LoadRow:
		return Widened(v.Mem, p.element(v, "row"))
	case ir.Hit:
		return "uint32(hits[" + p.name(v.Args[0]) + "])"
	case ir.Fetch:
		return Widened(v.Mem, p.element(v, "int("+p.name(v.Args[0])+")"))
	case ir.Answer:
		return p.tile(v.Args[0]) + "." + answers[v.Imm]
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	return strings.NewReplacer(
		"Join", "Join", "X", p.name(x), "Y", p.name(y), "I", p.signed(x), "J", p.signed(y),
	).Replace(form(v))
}

func form(v *ir.Value) string {
	from, to := v.Args[0].Type, goTypes[v.Type]
	switch {
	case v.Op == ir.Round:
		return to + "(math." + roundings[v.Imm] + "(float64(X)))"
	case v.Op == ir.Half:
		return fmt.Sprintf("uint32(math.Float64bits(X) >> %d)", 32*v.Imm)
	case v.Op == ir.Convert && v.Type == ir.I32:
		return "shoalimpl.Truncate(X)"
	case v.Op == ir.Convert && from == ir.I32:
		return to + "(I)"
	case v.Op == ir.Convert:
		return to + "(X)"
	case forms[from][v.Op] != "":
		return forms[from][v.Op]
	}
	return common[v.Op]
}
