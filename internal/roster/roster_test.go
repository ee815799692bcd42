package roster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChainsStayShortWhateverTheStride(t *testing.T) {
	const n = 1 << 15
	for shift := range 33 {
		for _, stride := range []uint64{1 << shift, 1<<shift + 1, 3 << (shift / 2)} {
			var r Roster
			for i := range uint64(n) {
				r.Push(1 + i*stride)
			}
			_, ok := r.Row(1)
			require.True(t, ok)
			probes := 0
			for _, at := range r.heads {
				for depth := 1; at != 0; at, depth = r.next[at-1], depth+1 {
					probes += depth
				}
			}
			assert.Less(t, probes, 3*n, "stride %d", stride)
		}
	}
}
