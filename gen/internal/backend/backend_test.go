package backend

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/gen/internal/machine/op"
)

func TestEveryOperationHasARule(t *testing.T) {
	for _, arch := range All {
		for _, isa := range arch.ISAs {
			for o := range op.Op(op.Count) {
				assert.True(t, isa.Has(o) || o.Optional(), "%s has no rule for operation %d", isa.Name, o)
			}
			assert.Equal(t, isa.Has(op.Expand), isa.Has(op.NonZero), "%s: NonZero comes with Expand", isa.Name)
		}
	}
}
