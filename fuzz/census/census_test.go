package census_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/fuzz/census"
	"github.com/shoal/shoal/internal/outside"
)

func TestEveryRoutineHasAFuzzTarget(t *testing.T) {
	routines, err := census.Take(outside.Checkout(t))
	require.NoError(t, err)
	require.NotEmpty(t, routines)
	for _, r := range routines {
		assert.NotEmpty(t, r.Targets, "%s:%d: %s has no fuzz target", r.File, r.First, r.Name)
	}
	t.Logf("%d routines", len(routines))
}

func ExampleTake() {
	root, _ := filepath.Abs("testdata/checkout")
	routines, err := census.Take(root)
	if err != nil {
		fmt.Println(err)
	}
	for _, r := range routines {
		fmt.Print(r.Name, ":")
		for _, target := range r.Targets {
			fmt.Print(" ", target.Name)
		}
		fmt.Println()
	}
	// Output:
	// fuzzed: FuzzRun
	// onlyTested:
	// shoalAVX2_Orphan:
}
