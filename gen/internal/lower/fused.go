package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// fused lowers an FMA. Its instructions overwrite a factor or the addend, so it picks one that nothing else needs.
func (l *lowering) fused(v *ir.Value) {
	mulAdd, addProduct := op.MulAddF32, op.AddProductF32
	if v.Type == ir.F64 {
		mulAdd, addProduct = op.MulAddF64, op.AddProductF64
	}
	spare := func(a *ir.Value) bool { return !a.Uniform && l.users[a] == 1 }
	a, b, c := v.Args[0], v.Args[1], v.Args[2]
	if spare(b) || a.Op == ir.Const {
		a, b = b, a
	}
	o, overwritten, x, y := addProduct, c, a, b
	if spare(a) && !spare(c) {
		o, overwritten, x, y = mulAdd, a, b, c
	}
	for i, dst := range distinct(l.values[v]) {
		l.Move(dst, l.pair(overwritten)[i])
		l.Do(o, dst, l.pair(x)[i], l.pair(y)[i])
	}
}
