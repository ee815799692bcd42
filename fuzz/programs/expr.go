package programs

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// maybeUniform now and then keeps to what all agents share, which the compiler treats apart.
func (p *program) maybeUniform(write func() string) string {
	return p.nested(func() string {
		p.uniform = p.uniform || p.oneIn(4) && slices.ContainsFunc(p.vars, func(v variable) bool { return v.uniform })
		return write()
	})
}

func (p *program) condition() string {
	return p.maybeUniform(func() string { return p.expr(boolType, 1+p.IntN(2)) })
}

// expr writes an expression that is not a constant, so that Go cannot refuse it for overflow.
func (p *program) expr(t *typ, depth int) string {
	if depth <= 0 || p.oneIn(6) {
		return p.leaf(t, depth)
	}
	depth--
	switch {
	case p.oneIn(6):
		return p.either(
			func() string { return p.pureCall(t, depth) },
			func() string { return p.pureCall(t, depth) },
			func() string { return p.leaf(t, depth+1) },
			func() string {
				return fmt.Sprintf("pick[%s](%s, %s, %s)", t.name, p.expr(boolType, depth), p.operand(t, depth), p.operand(t, depth))
			},
		)
	case t.kind == boolean:
		return convert(t, boolType, p.truth(depth))
	case !t.isNumber():
		return p.literal(t, depth)
	case p.oneIn(4):
		return p.conversion(t, depth)
	case p.oneIn(8):
		return p.either(
			func() string { return p.call(choose(p, "min", "max"), p.expr(t, depth), p.operand(t, depth)) },
			func() string {
				return p.call(choose(p, "min", "max"), p.operand(t, depth), p.expr(t, 0), p.operand(t, 0))
			},
			func() string { return p.call("total", p.expr(t, depth), p.operand(t, 0), p.operand(t, 0)) },
			func() string { return "(-" + p.expr(t, depth) + ")" },
		)
	}
	op, y := p.operation(t, depth)
	if p.oneIn(8) && !strings.HasPrefix(y, constantMark) {
		return "(" + p.constant(t) + " " + op + " " + y + ")"
	}
	return "(" + p.expr(t, depth) + " " + op + " " + y + ")"
}

func (p *program) call(name string, args ...string) string {
	return name + "(" + strings.Join(args, ", ") + ")"
}

func convert(to, from *typ, text string) string {
	if to.is(from) {
		return text
	}
	return to.name + "(" + text + ")"
}

// leaf reads a variable.
func (p *program) leaf(t *typ, depth int) string {
	if text, found := p.place(t.is, false, depth); found != nil && !p.oneIn(8) {
		return text
	}
	if !t.isScalar() {
		return p.literal(t, 0)
	}
	text, from := p.place((*typ).isNumber, false, depth)
	if t.kind == boolean {
		return convert(t, boolType, "("+text+p.comparison()+p.operand(from, 0)+")")
	}
	return convert(t, from, text)
}

func (p *program) literal(t *typ, depth int) string {
	var parts []string
	for i := range max(t.size, len(t.parts)) {
		part := t.parts[i%len(t.parts)]
		if t.kind == array {
			part.name = fmt.Sprint(i)
		}
		if !p.oneIn(5) {
			parts = append(parts, part.name+": "+p.operand(part.typ, depth/2))
		}
	}
	text := "(" + t.name + "{" + strings.Join(parts, ", ") + "})"
	if t.is(vecType) && p.oneIn(2) {
		return text + ".Add(" + p.leaf(t, 0) + ")"
	}
	return text
}

// operand is an expression or a constant.
func (p *program) operand(t *typ, depth int) string {
	if t.isScalar() && p.oneIn(3) {
		return p.constant(t)
	}
	return p.expr(t, depth)
}

// constantMark starts the text of every constant. Formatting takes it out.
const constantMark = " "

// constant favours the values for which the compiler has short cuts. A number is never zero unless it is a float.
func (p *program) constant(t *typ) string {
	value := fmt.Sprint(choose(p, 1, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 100))
	switch {
	case t.kind == boolean:
		value = fmt.Sprint(p.oneIn(2))
	case t.kind == float && p.oneIn(2):
		value = choose(p, "0", "0", "-1", "0.5", "-0.25", "0.1", "2.5", "1e-40", "0x1p127", "0x1p-126", "3e38", "1<<31", "1<<24")
	case t.kind == float, t.bits == 0, !p.oneIn(3):
	case t.kind == signed:
		top := int64(math.MaxInt64) >> (64 - t.bits)
		value = fmt.Sprint(choose(p, -1, -2, -7, top, -top-1, top>>p.IntN(t.bits-1), int64(1)<<p.IntN(t.bits-1), -p.Int64N(top)-1))
	default:
		top := uint64(math.MaxUint64) >> (64 - t.bits)
		value = fmt.Sprint(choose(p, top, top>>p.IntN(t.bits), uint64(1)<<p.IntN(t.bits), p.Uint64N(top)+1))
	}
	return constantMark + t.name + "(" + value + ")"
}

// operation returns a binary operator for a number, and its right side.
func (p *program) operation(t *typ, depth int) (op, y string) {
	if t.kind == float {
		if op, y = choose(p, "+", "+", "-", "*", "*", "/"), p.operand(t, depth); op == "/" && strings.HasSuffix(y, t.name+"(0)") {
			op = "-"
		}
		return op, y
	}
	op = choose(p, "+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "&^", "<<", ">>")
	unchecked := p.faulty && p.oneIn(3)
	switch {
	case op == "<<" || op == ">>":
		count := p.expr(p.integer(), depth)
		if !unchecked {
			count = choose(p, "uint8("+count+")", "uint64("+count+")", "("+count+" & 7)", "("+count+" & 127)",
				fmt.Sprint(constantMark, p.IntN(t.bits+2)), fmt.Sprint(constantMark, p.IntN(t.bits+2)))
		}
		return op, count
	case op == "/" || op == "%":
		if y = p.operand(t, depth); !unchecked && !strings.HasPrefix(y, constantMark) {
			y = "(" + y + " | 1)"
		}
		return op, y
	case p.oneIn(10):
		return op, "(^" + p.expr(t, depth) + ")"
	}
	return op, p.operand(t, depth)
}

func (p *program) comparison() string {
	return " " + choose(p, "<", "<", "<=", ">", ">", ">=", "==", "!=") + " "
}

func (p *program) truth(depth int) string {
	compare := func() string {
		t := p.number()
		return "(" + p.expr(t, depth) + p.comparison() + p.operand(t, depth) + ")"
	}
	logic := func() string {
		return "(" + p.expr(boolType, depth) + choose(p, " && ", " || ") + p.expr(boolType, depth) + ")"
	}
	return p.either(compare, compare, compare, compare, logic, logic,
		func() string { return "(!" + p.expr(boolType, depth) + ")" },
		func() string { return fmt.Sprintf("(%s&%d == 0)", p.expr(p.integer(), depth), 1+p.IntN(3)) },
		func() string {
			t := p.anyType()
			return "(" + p.expr(t, depth) + choose(p, " == ", " != ") + p.operand(t, 0) + ")"
		},
		func() string { return p.builtin(true, depth).text },
	)
}

// conversion makes a number from one of another type, or from a library call.
func (p *program) conversion(t *typ, depth int) string {
	if p.oneIn(2) {
		b := p.builtin(false, depth)
		return convert(t, b.typ, b.text)
	}
	from := p.number()
	return t.name + "(" + p.expr(from, depth) + ")"
}

// signature is a library function. Its form has a verb for each parameter.
type signature struct {
	form   string
	result *typ
	params []*typ
	heavy  bool
}

func light(form string, result *typ, params ...*typ) signature {
	return signature{form, result, params, false}
}
func heavy(form string, result *typ, params ...*typ) signature {
	return signature{form, result, params, true}
}

var builtins = func() []signature {
	f, d := float32Type, float64Type
	all := []signature{
		light("float32(math.Sqrt(float64(%s)))", f, f), light("float32(math.Ceil(float64(%s)))", f, f),
		light("bits32(%s)", uint32Type, f), light("math.Float32frombits(%s)", f, uint32Type),
		light("bits64(%s)", uint64Type, d), light("math.Float64frombits(%s)", d, uint64Type),
		light("math.Copysign(%s, tame(%s))", d, d, d), light("math.Signbit(tame(%s))", boolType, d),
		light("math.IsNaN(%s)", boolType, d), light("math.IsInf(%s, %s)", boolType, d, intType),
		light("math.Inf(%s)", d, intType), light("math.NaN()", d), light("math.Copysign(0, -1)", d),
		light("%s.Dot(%s)", f, vecType, vecType),
		light("kernels.Clamp(%s, %s, %s)", f, f, f, f), light("kernels.Lerp(%s, %s, %s)", f, f, f, f),
		light("kernels.FMA(%s, %s, %s)", f, f, f, f), light("math.FMA(%s, %s, %s)", d, d, d, d),
		light("kernels.Min(%s, %s)", f, f, f), light("kernels.Max(%s, %s)", f, f, f),
		heavy("kernels.Atan2(%s, %s)", f, f, f), heavy("kernels.Pow(%s, %s)", f, f, f), heavy("kernels.Wrap(%s, %s)", f, f, f),
		light("c.ID()", uint64Type), light("c.Tick()", uint64Type), light("c.Seed()", uint64Type), light("c.Sender()", uint64Type),
		heavy("c.Uint32()", uint32Type), heavy("c.Float32()", f), heavy("c.Float32()", f), heavy("c.Normal()", f),
		heavy("c.Exponential()", f), heavy("c.IntN(%s&0x7fffffff|1)", int32Type, int32Type), heavy("(c.Float32() < 0.5)", boolType),
		heavy("c.Uint64()", uint64Type), heavy("c.Float64()", d), heavy("c.Bernoulli(within(%s, 1))", boolType, d),
		heavy("c.Poisson(within(%s, 1e15))", intType, d), heavy("c.Binomial(%s&0x3fffffff, within(%s, 1))", intType, intType, d),
		heavy("c.Gamma(within(%s, 1e300), 2)", d, d), heavy("c.Beta(within(%s, 1e300)+1e-3, 0.7)", d, d),
		heavy("c.LogNormal(1, within(%s, 1e300))", d, d), heavy("c.Choice32(weightsOf(%s, %s))", intType, f, f),
	}
	for name := range strings.FieldsSeq("Sqrt Abs Floor Ceil Trunc RoundToEven") {
		all = append(all, light("math."+name+"(%s)", d, d))
	}
	for name := range strings.FieldsSeq("Sqrt Abs Floor Round") {
		all = append(all, light("kernels."+name+"(%s)", f, f))
	}
	for name := range strings.FieldsSeq("Sin Cos SinPi CosPi Exp Log Tanh Tan Asin Acos Atan") {
		all = append(all, heavy("kernels."+name+"(%s)", f, f))
	}
	for name := range strings.FieldsSeq("Exp Log Sin Cos Tan Asin Acos Atan Tanh Round") {
		all = append(all, heavy("math."+name+"(%s)", d, d), heavy("float32(math."+name+"(float64(%s)))", f, f))
	}
	for name := range strings.FieldsSeq("Pow Atan2 Hypot Mod Min Max") {
		all = append(all, heavy("math."+name+"(%s, %s)", d, d, d), heavy("float32(math."+name+"(float64(%s), float64(%s)))", f, f, f),
			heavy("float32(math."+name+"(float64(%s), 2))", f, f))
	}
	return all
}()

// bitsBuiltins are kept apart, since there are so many that they would crowd out the rest.
var bitsBuiltins = bitsSignatures()

// bitsSignatures lists the functions of math/bits. Each takes and gives its widths by way of uint64.
func bitsSignatures() (all []signature) {
	u := uint64Type
	for _, width := range []string{"", "8", "16", "32", "64"} {
		form := strings.NewReplacer("#", width, "@", "uint"+width+"(%s)").Replace
		for name := range strings.FieldsSeq("Len LeadingZeros TrailingZeros OnesCount") {
			all = append(all, light(form("bits."+name+"#(@)"), intType, u))
		}
		all = append(all, light(form("uint64(bits.Reverse#(@))"), u, u), light(form("uint64(bits.RotateLeft#(@, %s))"), u, u, intType))
		if width != "8" {
			all = append(all, light(form("uint64(bits.ReverseBytes#(@))"), u, u))
		}
		if width == "8" || width == "16" {
			continue
		}
		for _, part := range []string{".A)", ".B)"} {
			all = append(all, light(form("uint64(pairOf(bits.Mul#(@, @))"+part), u, u, u),
				light(form("uint64(pairOf(bits.Add#(@, @, @&1))"+part), u, u, u, u),
				light(form("uint64(pairOf(bits.Sub#(@, @, @&1))"+part), u, u, u, u),
				heavy(form("uint64(pairOf(bits.Div#(@&0xff, @, @|0x100))"+part), u, u, u, u))
		}
		all = append(all, heavy(form("uint64(bits.Rem#(@, @, @|1))"), u, u, u, u))
	}
	return all
}

func (p *program) builtin(truth bool, depth int) variable {
	for {
		s := choose(p, builtins...)
		if p.oneIn(6) {
			s = choose(p, bitsBuiltins...)
		}
		ctx := strings.HasPrefix(strings.TrimPrefix(s.form, "("), "c.")
		if s.result.is(boolType) != truth || s.heavy && p.calls == 0 || ctx && (!p.inRule || s.heavy && p.uniform) {
			continue
		}
		if s.heavy {
			p.calls--
		}
		text := s.form
		for _, param := range s.params {
			before, after, _ := strings.Cut(text, "%s")
			text = before + p.expr(param, depth) + after
		}
		return variable{text: text, typ: s.result}
	}
}
