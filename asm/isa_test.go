package asm

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChoose(t *testing.T) {
	haswell := []ISA{Portable, AVX2}
	for name, want := range map[string]ISA{"": AVX2, "portable": Portable, "avx2": AVX2, "AVX2": AVX2} {
		got, err := choose(name, haswell)
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
	for name, want := range map[string]string{"avx512": "run only [portable avx2]", "neon": `"neon" is none of portable, avx2, avx512`} {
		_, err := choose(name, haswell)
		require.ErrorIs(t, err, ErrISA)
		assert.ErrorContains(t, err, want)
	}
}

func ExampleUse() {
	restore := Use(Portable)
	defer restore()
	fmt.Println(Active(), Active().Lanes())
	// Output: portable 1
}
