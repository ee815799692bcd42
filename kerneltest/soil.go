package kerneltest

// Soil leaves a pattern in the vector registers. Call it just before assembly, which would otherwise find many of them zero
// and could come to rely on that.
func Soil() {
	const x = -0x1.5a5a5a5a5a5a5p99
	receive(x, x, x, x, x, x, x, x, x, x, x, x, x, x, x)
}

// receive has as many arguments as Go passes in vector registers on amd64.
//
//go:noinline
func receive(_, _, _, _, _, _, _, _, _, _, _, _, _, _, _ float64) {}
