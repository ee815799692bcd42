package gen_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/internal/outside"
)

const benchShared = `package model

import (
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

type Bird struct{ X, Y, VX, VY float32 }
`

// benchRule is heavier than most: it searches, branches, draws, calls maths, sends and sums.
const benchRule = `
type Rule%[1]d struct {
	Flock          messaging.In2D[Bird]
	To             messaging.Out2D[Bird]
	Vision, Cohere float32
	Seen           step.Sum[float64]
}

//shoal:kernel
func (r *Rule%[1]d) Step(b *Bird, c *step.Ctx) {
	var ax, ay, n float32
	for m, at := range r.Flock.Others(c, b.X, b.Y, r.Vision) {
		pull := r.Cohere * kernels.Sin(%[1]d+kernels.Sqrt(at.D2))
		if at.D2 < 1 {
			pull = -pull
		}
		ax, ay, n = ax+at.DX*pull+m.VX, ay+at.DY*pull+m.VY, n+1
	}
	if n > 0 {
		b.VX, b.VY = ax/n+c.Normal(), ay/n+c.Normal()
	}
	b.X, b.Y = kernels.Wrap(b.X+b.VX, 400), kernels.Wrap(b.Y+b.VY, 400)
	r.To.Emit(c, *b, b.X, b.Y)
	r.Seen.Add(c, float64(n))
}
`

// BenchmarkGenerate times all of shoalgen's work on a package, loading included. Ten rules should take under 2 s.
func BenchmarkGenerate(b *testing.B) {
	for _, rules := range []int{1, 10} {
		b.Run(fmt.Sprint("rules=", rules), func(b *testing.B) {
			m, text := outside.New(b), benchShared
			for i := range rules {
				text += fmt.Sprintf(benchRule, i)
			}
			m.Write("model.go", text)
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, gen.Generate(m.Dir, gen.Options{}))
			}
			require.Contains(b, m.Read("shoal_gen_amd64.s"), fmt.Sprint("AVX512_Rule", rules-1))
		})
	}
}
