package main

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/outside"
)

func TestMutations(t *testing.T) {
	for _, c := range []struct {
		kind       kind
		line, want string
	}{
		{operator, "\tVSUBPS.Z Z1, Z2, K1, Z3", "[VADDPS.Z Z1, Z2, K1, Z3]"},
		{operator, "\tVORPS Y1, Y2, Y3", "[]"},
		{comparison, "\tVCMPPS $0x01, Y1, Y2, Y3", "[VCMPPS $0x05, Y1, Y2, Y3 VCMPPS $0x02, Y1, Y2, Y3]"},
		{comparison, "\tJLT loop", "[JLE loop JGE loop]"},
		{mask, "\tVADDPS.Z Z1, Z2, K1, Z3", "[VADDPS Z1, Z2, Z3]"},
		{mask, "\tVBLENDVPS Y0, Y1, Y2, Y3", "[VBLENDVPS Y0, Y2, Y1, Y3]"},
		{offset, "\tMOVL 8(AX)(BX*4), CX", "[MOVL -56(AX)(BX*4), CX MOVL 4(AX)(BX*4), CX MOVL 12(AX)(BX*4), CX MOVL 72(AX)(BX*4), CX]"},
	} {
		in, ok := parse(c.line)
		require.True(t, ok)
		require.Equal(t, c.want, fmt.Sprint(in.mutations(c.kind)))
	}
}

// A kernel's emitted test catches its mutants, and a test that runs nothing catches none.
func TestMutantsLiveOrDieByTheTests(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || len(asm.Supported()) == 1 {
		t.Skip("it builds and patches Linux binaries with assembly")
	}
	m := outside.New(t)
	m.Write("model.go", "package model\n\n//shoal:kernel Mix\nfunc mix(x, y []float32) {\nfor i := range x {\nx[i] = x[i]*y[i] - y[i]/x[i]\n}\n}\n")
	m.MustGo("tool", "shoalgen")
	o := options{count: 8, seed: 1, least: 50, only: regexp.MustCompile("AVX2")}
	var out strings.Builder
	require.NoError(t, run(&out, m.Dir, o), &out)

	m.Edit("shoal_gen_test.go", "columntest.Fuzz(", "func(f *testing.F, _ columntest.Func) { f.Skip(Mix(nil, nil)) }(")
	out.Reset()
	require.ErrorContains(t, run(&out, m.Dir, o), "0.0% were caught")
	require.Equal(t, 8, strings.Count(out.String(), "(never run)"))
}
