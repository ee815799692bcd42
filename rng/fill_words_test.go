package rng_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/rng"
)

func TestFillUint32DrawsAsALoopWould(t *testing.T) {
	var filled, looped rng.Stream
	for n := 0; n < 700; n += 1 + n/8 {
		got, want := make([]uint32, n), make([]uint32, n)
		filled.FillUint32(got)
		for i := range want {
			want[i] = looped.Uint32()
		}
		require.Equal(t, want, got)
	}
}
