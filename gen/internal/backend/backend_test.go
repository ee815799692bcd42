package backend

import (
	"go/build"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestNeutralCodeKnowsNoBackEnd(t *testing.T) {
	for _, dir := range []string{"emit", "lower", "machine", "routines"} {
		pkg, err := build.ImportDir(filepath.Join("..", dir), 0)
		require.NoError(t, err)
		for _, path := range pkg.Imports {
			assert.NotRegexp(t, `/avo\b|/x86$`, path, "package %s", dir)
		}
	}
}
