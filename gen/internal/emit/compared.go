package emit

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/gen/internal/ir"
)

// compared returns Go for the list of constants that a kernel compares values against. Its test draws inputs near them,
// which chance would never hit.
func compared(f *ir.Func) string {
	var constants []float64
	ir.Walk(f.Body, func(v *ir.Value) {
		if !slices.Contains([]ir.Op{ir.Eq, ir.Lt, ir.Le, ir.Below, ir.Min, ir.Max}, v.Op) {
			return
		}
		for _, arg := range v.Args {
			// Every test tries zero, the infinities and NaN.
			if x := constantValue(arg); x != 0 && !math.IsInf(x, 0) && !math.IsNaN(x) {
				constants = append(constants, x)
			}
		}
	})
	if len(constants) == 0 {
		return "nil"
	}
	slices.Sort(constants)
	var words []string
	for _, x := range slices.Compact(constants) {
		words = append(words, strconv.FormatFloat(x, 'g', -1, 64))
	}
	return "[]float64{" + strings.Join(words, ", ") + "}"
}

// constantValue returns the number that v holds, or zero if it is no constant.
func constantValue(v *ir.Value) float64 {
	switch {
	case v.Op != ir.Const:
	case v.Type == ir.I32:
		return float64(int32(v.Imm))
	case v.Type == ir.F32:
		return float64(math.Float32frombits(uint32(v.Imm)))
	case v.Type == ir.F64:
		return math.Float64frombits(v.Imm)
	}
	return 0
}
