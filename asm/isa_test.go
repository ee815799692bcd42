package asm

import (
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

func TestUseRefusesAnUnknownInstructionSet(t *testing.T) {
	before := Active()
	assert.PanicsWithError(t, `unusable instruction set: SHOAL_ISA="ISA(9)" is none of portable, avx2, avx512`, func() { Use(9) })
	assert.Equal(t, before, Active())
}
