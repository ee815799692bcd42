package main

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/fuzz/census"
	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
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

func TestNamesOutliveRegistersAndComments(t *testing.T) {
	read := func(text string) []*routine {
		return []*routine{newRoutine(census.Routine{Name: "f", Lines: strings.Split(text, "\n")}, "pkg")}
	}
	const text = "\tMOVQ x+0(FP), AX\nloop:\n\tVADDPS 64(AX)(R9*4), Y1, Y2\n\tVMULPS c<>+32(SB), Y2, Y2\n\tJNE loop"
	name := read(text)[0].mutants(1, offset)[0].name()
	require.Regexp(t, `^pkg:f:[0-9a-f]{8}:1 VADDPS 60\(R\)\(R\*4\), Y, Y$`, name)

	renamed := strings.NewReplacer("AX", "R11", "Y2", "Y13", "x+", "xs+", "loop", "again", "+32", "+96", "\n", " // A comment.\n\n").Replace(text)
	m := find(read(renamed), name)
	require.NotNil(t, m)
	require.Equal(t, "VADDPS 60(R11)(R9*4), Y1, Y13", m.after.String())
	require.Nil(t, find(read(strings.Replace(text, "VMULPS", "VDIVPS", 1)), name), "another instruction changed")
}

func TestTheGateCanFail(t *testing.T) {
	testmode.Exhaustive(t)
	if runtime.GOOS != "linux" || !slices.Contains(asm.Supported(), asm.AVX2) {
		t.Skip("it builds and patches Linux binaries with assembly")
	}
	m := outside.New(t)
	m.Write("model.go", "package model\n\n//shoal:kernel Mix\nfunc mix(x, y []float32) {\nfor i := range x {\nx[i] = x[i]*y[i] - y[i]/x[i]\n}\n}\n")
	m.Write(equivalentsFile, "")
	m.MustGo("tool", "shoalgen")
	var out strings.Builder
	mutate := func(o options) error {
		out.Reset()
		return run(&out, m.Dir, o)
	}
	gate, refresh := options{gate: true}, options{refresh: true, count: 6, seed: 1}
	require.NoError(t, mutate(refresh), &out)
	require.NoError(t, mutate(gate), &out)
	sample, err := readList(filepath.Join(m.Dir, gateFile))
	require.NoError(t, err)
	require.Len(t, sample, 6)

	m.Write(equivalentsFile, sample[0].name+" # A wrong reason.\n")
	require.ErrorContains(t, mutate(gate), "its reason is wrong")
	m.Write(equivalentsFile, "# A header.\n.:gone:00000000:1 JEQ # Its routine has changed.\n")

	m.Write(gateFile, m.Read(gateFile)+".:gone:00000000:2 JEQ\n")
	require.NoError(t, mutate(gate), &out)
	require.Contains(t, out.String(), "skipping 1 mutants")

	m.Edit("model.go", " - ", " + ")
	m.MustGo("tool", "shoalgen")
	require.ErrorContains(t, mutate(gate), refreshCommand)
	require.NoError(t, mutate(refresh), &out)
	require.Equal(t, "# A header.\n", m.Read(equivalentsFile))

	m.Edit("shoal_gen_test.go", "columntest.Fuzz(", "func(f *testing.F, _ columntest.Func) { f.Skip(Mix(nil, nil)) }(")
	require.NoError(t, mutate(refresh), &out)
	require.ErrorContains(t, mutate(gate), "0 of 6 were caught", "a refresh must not hide a test that runs nothing")
	require.Equal(t, 6, strings.Count(out.String(), "# never run"))
}
