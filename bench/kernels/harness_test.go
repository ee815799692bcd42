// Package kernels_test measures the column operations beside a plain Go loop, gonum and viterin/vek.
//
// Each peer runs its fastest form of the job. gonum has float32 only for BLAS, so elsewhere it works on float64.
package kernels_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench"
)

// columns is what every operation works on. Operations in place use steps so chosen that values stay normal numbers.
type columns struct {
	x, y, z    []float32 // In [-10, 10).
	u, v, w    []float32 // In [0.5, 1.5).
	dst, spare []float32
	mask, out  []bool
	words      []uint32

	x64, u64, dst64 []float64

	// Results go here, so that the compiler cannot drop the work.
	value float32
	count int
}

func newColumns(n int) *columns {
	c := &columns{mask: make([]bool, n), out: make([]bool, n), words: make([]uint32, n)}
	for _, column := range []*[]float32{&c.x, &c.y, &c.z, &c.u, &c.v, &c.w, &c.dst, &c.spare} {
		*column = make([]float32, n)
	}
	for _, column := range []*[]float64{&c.x64, &c.u64, &c.dst64} {
		*column = make([]float64, n)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		c.x[i], c.y[i], c.z[i] = 20*r.Float32()-10, 20*r.Float32()-10, 20*r.Float32()-10
		c.u[i], c.v[i], c.w[i] = r.Float32()+0.5, r.Float32()+0.5, r.Float32()+0.5
		c.dst[i], c.spare[i], c.mask[i] = 1, 1, r.IntN(2) == 0
		c.x64[i], c.u64[i], c.dst64[i] = float64(c.x[i]), float64(c.u[i]), 1
	}
	return c
}

// peers are other ways to do a job, by name. "go" is the loop that one would write.
type peers map[string]func(c *columns)

type operation struct {
	name  string
	shoal func(c *columns) error
	peers peers
}

func measure(b *testing.B, operations []operation) {
	for _, n := range []int{16, 1e3, 1e5, 1e7} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			for _, op := range operations {
				b.Run("op="+op.name, func(b *testing.B) { op.measure(b, newColumns(n)) })
			}
		})
	}
}

func (op operation) measure(b *testing.B, c *columns) {
	bench.EachISA(b, func(b *testing.B) {
		var err error
		for b.Loop() {
			err = op.shoal(c)
		}
		require.NoError(b, err)
		bench.ReportPer(b, len(c.x), "element")
	})
	for _, name := range slices.Sorted(maps.Keys(op.peers)) {
		b.Run("peer="+name, func(b *testing.B) {
			run := op.peers[name]
			b.ReportAllocs()
			for b.Loop() {
				run(c)
			}
			bench.ReportPer(b, len(c.x), "element")
		})
	}
}
