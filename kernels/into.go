package kernels

// SqrtInto sets dst[i] = [Sqrt](x[i]).
//
//shoal:kernel SqrtInto
func sqrtInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Sqrt(x[i])
	}
}

// AbsInto sets dst[i] = [Abs](x[i]).
//
//shoal:kernel AbsInto
func absInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Abs(x[i])
	}
}

// FloorInto sets dst[i] = [Floor](x[i]).
//
//shoal:kernel FloorInto
func floorInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Floor(x[i])
	}
}

// RoundInto sets dst[i] = [Round](x[i]).
//
//shoal:kernel RoundInto
func roundInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Round(x[i])
	}
}

// SinInto sets dst[i] = [Sin](x[i]).
//
//shoal:kernel SinInto
func sinInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Sin(x[i])
	}
}

// CosInto sets dst[i] = [Cos](x[i]).
//
//shoal:kernel CosInto
func cosInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Cos(x[i])
	}
}

// SinPiInto sets dst[i] = [SinPi](x[i]).
//
//shoal:kernel SinPiInto
func sinPiInto(dst, x []float32) {
	for i := range dst {
		dst[i] = SinPi(x[i])
	}
}

// CosPiInto sets dst[i] = [CosPi](x[i]).
//
//shoal:kernel CosPiInto
func cosPiInto(dst, x []float32) {
	for i := range dst {
		dst[i] = CosPi(x[i])
	}
}

// ExpInto sets dst[i] = [Exp](x[i]).
//
//shoal:kernel ExpInto
func expInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Exp(x[i])
	}
}

// LogInto sets dst[i] = [Log](x[i]).
//
//shoal:kernel LogInto
func logInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Log(x[i])
	}
}

// TanhInto sets dst[i] = [Tanh](x[i]).
//
//shoal:kernel TanhInto
func tanhInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Tanh(x[i])
	}
}

// MinInto sets dst[i] = [Min](a[i], b[i]).
//
//shoal:kernel MinInto
func minInto(dst, a, b []float32) {
	for i := range dst {
		dst[i] = Min(a[i], b[i])
	}
}

// MaxInto sets dst[i] = [Max](a[i], b[i]).
//
//shoal:kernel MaxInto
func maxInto(dst, a, b []float32) {
	for i := range dst {
		dst[i] = Max(a[i], b[i])
	}
}

// Atan2Into sets dst[i] = [Atan2](y[i], x[i]).
//
//shoal:kernel Atan2Into
func atan2Into(dst, y, x []float32) {
	for i := range dst {
		dst[i] = Atan2(y[i], x[i])
	}
}

// PowInto sets dst[i] = [Pow](x[i], y[i]).
//
//shoal:kernel PowInto
func powInto(dst, x, y []float32) {
	for i := range dst {
		dst[i] = Pow(x[i], y[i])
	}
}

// ClampInto sets dst[i] = [Clamp](x[i], lo, hi).
//
//shoal:kernel ClampInto
func clampInto(dst, x []float32, lo, hi float32) {
	for i := range dst {
		dst[i] = Clamp(x[i], lo, hi)
	}
}

// WrapInto sets dst[i] = [Wrap](x[i], w).
//
//shoal:kernel WrapInto
func wrapInto(dst, x []float32, w float32) {
	for i := range dst {
		dst[i] = Wrap(x[i], w)
	}
}

// LerpInto sets dst[i] = [Lerp](a[i], b[i], t).
//
//shoal:kernel LerpInto
func lerpInto(dst, a, b []float32, t float32) {
	for i := range dst {
		dst[i] = Lerp(a[i], b[i], t)
	}
}

// FMAInto sets dst[i] = [FMA](a[i], b[i], c[i]).
//
//shoal:kernel FMAInto
func fmaInto(dst, a, b, c []float32) {
	for i := range dst {
		dst[i] = FMA(a[i], b[i], c[i])
	}
}

// TanInto sets dst[i] = [Tan](x[i]).
//
//shoal:kernel TanInto
func tanInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Tan(x[i])
	}
}

// AsinInto sets dst[i] = [Asin](x[i]).
//
//shoal:kernel AsinInto
func asinInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Asin(x[i])
	}
}

// AcosInto sets dst[i] = [Acos](x[i]).
//
//shoal:kernel AcosInto
func acosInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Acos(x[i])
	}
}

// AtanInto sets dst[i] = [Atan](x[i]).
//
//shoal:kernel AtanInto
func atanInto(dst, x []float32) {
	for i := range dst {
		dst[i] = Atan(x[i])
	}
}

// HypotInto sets dst[i] = [Hypot](x[i], y[i]).
//
//shoal:kernel HypotInto
func hypotInto(dst, x, y []float32) {
	for i := range dst {
		dst[i] = Hypot(x[i], y[i])
	}
}

// ModInto sets dst[i] = [Mod](x[i], y[i]).
//
//shoal:kernel ModInto
func modInto(dst, x, y []float32) {
	for i := range dst {
		dst[i] = Mod(x[i], y[i])
	}
}
