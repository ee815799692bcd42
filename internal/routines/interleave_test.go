package routines_test

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/kerneltest"
)

func checkInterleave(c *kerneltest.Case, want []uint32) {
	var columns [4][]uint32
	for i, v := range want {
		columns[i%4] = append(columns[i%4], v)
	}
	for j := range columns {
		columns[j] = kerneltest.Input(c, columns[j])
	}
	onEachISA(func(isa kerneltest.Shown) {
		dst := kerneltest.Buffer[uint32](c, len(want))
		routines.Interleave(dst, columns[0], columns[1], columns[2], columns[3])
		kerneltest.Equal(c, want, dst, isa)
	})
}

func TestInterleave(t *testing.T) {
	kerneltest.Sweep(t, func(c *kerneltest.Case) { checkInterleave(c, kerneltest.Awkward[uint32](c.Rand, 4*c.N)) })
}

func FuzzInterleave(f *testing.F) {
	f.Add(slices.Repeat([]byte("four columns, as one."), 30))
	f.Fuzz(func(t *testing.T, data []byte) {
		kerneltest.Run(t, len(data)/16, func(c *kerneltest.Case) { checkInterleave(c, flat.FromBytes[uint32](data[:16*c.N])) })
	})
}
