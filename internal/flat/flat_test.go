package flat_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/kerneltest"
)

type padded struct {
	Alive bool
	Pos   [2]float32
	Mass  float64
	Kind  int16
}

func TestSame(t *testing.T) {
	nan, otherNaN := float32(math.NaN()), math.Float32frombits(0xFFC01234)
	assert.True(t, flat.Same(padded{Pos: [2]float32{1, nan}}, padded{Pos: [2]float32{1, otherNaN}}))
	assert.True(t, flat.Same(math.NaN(), -math.NaN()))
	assert.False(t, flat.Same(padded{}, padded{Mass: math.Copysign(0, -1)}))
	assert.False(t, flat.Same(nan, 1))
	assert.False(t, flat.Same(math.Float32bits(nan), math.Float32bits(otherNaN)))
	kerneltest.Run(t, 1, func(c *kerneltest.Case) {
		dirty := &kerneltest.Buffer[padded](c, 1)[0]
		dirty.Alive, dirty.Pos, dirty.Mass, dirty.Kind = false, [2]float32{}, 0, 0
		assert.True(c, flat.Same(*dirty, padded{}), "padding does not count")
	})
}

func TestFromBytes(t *testing.T) {
	assert.Equal(t, []bool{false, true, false}, flat.FromBytes[bool]([]byte{0, 3, 254}))
	assert.Equal(t, []uint16{0x0101, 0x0202}, flat.FromBytes[uint16]([]byte{1, 1, 2, 2, 3}))
	assert.Panics(t, func() { flat.FromBytes[struct{ P *int }](nil) })
}
