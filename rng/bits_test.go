package rng_test

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/rng"
)

// The checksum pins the draws, the maths and the sums as they are, not the truth. It fails where a build fuses a product, or where a change alters a
// last bit, and with it every model's trajectory.
func TestSameBitsOnEveryBuild(t *testing.T) {
	for _, isa := range asm.Supported() {
		t.Cleanup(asm.Use(isa))
		var results, x []float32
		s := rng.NewKey(1, 2, 3).Stream(4)
		for range 5000 {
			everyday := 4 * s.Normal()
			x = append(x, everyday)
			for _, a := range []float32{everyday, math.Float32frombits(s.Uint32())} {
				b := s.Exponential()
				results = append(results, kernels.Sin(a), kernels.Cos(a), kernels.Exp(a), kernels.Log(a), kernels.Tanh(a),
					kernels.Atan2(a, b), kernels.Pow(b, a), kernels.Wrap(a, b), kernels.Round(a), kernels.Lerp(a, b, everyday))
			}
		}
		for n := 0; n < len(x); n += 1 + n/8 {
			dot, err := kernels.Dot(x[:n], x[len(x)-n:])
			require.NoError(t, err)
			mean, variance := kernels.MeanVariance(x[:n])
			results = append(results, kernels.Sum(x[:n]), kernels.Mean(x[:n]), dot, mean, variance)
		}
		var data []byte
		for _, v := range results {
			if !math.IsNaN(float64(v)) {
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
			}
		}
		assert.Equal(t, uint32(0x45a6e97a), crc32.ChecksumIEEE(data), isa)
	}
}

// This checksum does the same for the draws that take parameters.
func TestSameDrawsOnEveryBuild(t *testing.T) {
	var data []byte
	s := rng.NewKey(1, 2, 3).Stream(4)
	for range 5000 {
		a, b, p := s.LogNormal(1, 3), s.LogNormal(0, 2), s.Float64()
		for _, v := range []float64{
			a, s.Gamma(a, b), s.Beta(a, b), float64(s.Poisson(a)), float64(s.Binomial(int(9*a), p)), float64(s.Choice([]float64{a, b, p})),
		} {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
		}
	}
	assert.Equal(t, uint32(0x55a1cf99), crc32.ChecksumIEEE(data))
}
