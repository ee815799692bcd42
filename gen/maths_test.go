package gen_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/internal/trial"
)

func TestPackageMathInKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	t.Parallel()
	m := outside.New(t)
	m.Copy(".", "testdata/maths")
	var loops strings.Builder
	require.NoError(t, gen.Generate(m.Dir, gen.Options{Explain: &loops}))
	operations := func(kernel string) float64 {
		found := regexp.MustCompile(`(?ms)^` + kernel + `:.*?AVX512 +elements +\d+ +([\d.]+)`).FindStringSubmatch(loops.String())
		require.NotNil(t, found, loops.String())
		n, err := strconv.ParseFloat(found[1], 64)
		require.NoError(t, err)
		return n
	}
	assert.Less(t, operations("Both"), 1.5*operations("Sine"), "the sine and the cosine share their work")
	assert.Less(t, operations("NarrowBoth"), 1.5*operations("NarrowSine"), "they do in float32 too")
	assert.Less(t, operations("NarrowSine"), 0.7*operations("Sine"), "the float32 form stays in float32")
	assert.Less(t, operations("Square"), 20.0, "a square is a product")

	t.Run("the emitted test passes only with the substitution", func(t *testing.T) {
		testmode.Exhaustive(t)
		m.MustGo("test")
		if !trial.GoIsExact() {
			t.Skip("this build does not hold kernels against Go")
		}
		m.Edit("shoal_gen_test.go", "kernels.Sin64", "math.Sin")
		out, err := m.Go("test")
		require.Error(t, err)
		require.Contains(t, out, "--- FAIL: FuzzShoal_Sine")
	})
}
