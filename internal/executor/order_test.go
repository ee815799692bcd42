package executor

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/executor/specimen"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

func TestReadersAreGroupedByWhereTheyAsk(t *testing.T) {
	const n, scale = 1003, 50
	list, err := messaging.NewSpatial2D[int32](1)
	require.NoError(t, err)
	list.Output(1, 3*scale, 1)
	list.Finalize()
	for _, isa := range asm.Supported() {
		restore := asm.Use(isa)
		x, y := make([]float32, n), make([]float32, n)
		for i := range x {
			x[i] = float32(i)
		}
		e, err := New(&specimen.Scout{In: list.In(), Scale: scale}, Options{})
		require.NoError(t, err)
		_, err = e.Run(t.Context(), &step.Scope{IDs: make([]uint64, n)}, []unsafe.Pointer{unsafe.Pointer(&x[0]), unsafe.Pointer(&y[0])})
		restore()
		require.NoError(t, err)

		c, _ := e.job.runner.(*compiled)
		var places []int32
		for _, row := range c.order.Rows {
			require.EqualValues(t, row%100*scale, c.at[0][row])
			require.Equal(t, row%100 == 3, y[row] == 1)
			places = append(places, row%100)
		}
		assert.Len(t, slices.Compact(places), 100, "those who ask at one place are side by side on %s", isa)
	}
}
