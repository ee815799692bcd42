package x86

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// assemble builds and prints a routine that holds so many vectors at once, and then does something more.
func assemble(isa *machine.ISA, vectors int, more func(b *machine.Builder, p machine.Reg)) (string, error) {
	var file machine.File
	b := file.NewRoutine("f", "func(p *float32)", isa)
	p := b.New(machine.Integers)
	b.Do(op.Set, p, b.Param("p"))
	var held []machine.Reg
	for range vectors {
		held = append(held, b.Vector(op.Load, machine.At(p, 0)))
	}
	for _, v := range held {
		b.Do(op.Store, machine.At(p, 0), v)
	}
	if more != nil {
		more(b, p)
	}
	b.Return()
	b.Allocate()
	if err := b.End(); err != nil {
		return "", err
	}
	text, err := AMD64.Print(&file, "test")
	return string(text), err
}

func TestRoutineMayUseEveryRegisterAndNoMore(t *testing.T) {
	for isa, last := range map[*machine.ISA]string{avx2: "Y15", avx512: "Z31"} {
		count := isa.Registers[machine.Vectors].Count
		text, err := assemble(isa, count, nil)
		require.NoError(t, err)
		require.Contains(t, text, last)
		_, err = assemble(isa, count+1, nil)
		require.ErrorContains(t, err, "vector registers")
	}
}

func TestAVX2CodeHoldsNothingOfAVX512(t *testing.T) {
	wrong := *avx2
	wrong.Registers[machine.Vectors].Count = 32
	_, err := assemble(&wrong, 17, nil)
	require.ErrorContains(t, err, "Y16, which AVX2 lacks")

	_, err = assemble(avx2, 0, func(b *machine.Builder, p machine.Reg) {
		rounded := b.NewVector()
		avx512.Rules[op.RoundF32](b, machine.Operation{Dst: rounded, X: machine.At(p, 0), Y: machine.Imm(0)})
		b.Do(op.Store, machine.At(p, 0), rounded)
	})
	require.ErrorContains(t, err, "VRNDSCALEPS needs AVX512")
}

func TestMistakesInARoutineAreRefused(t *testing.T) {
	for want, mistake := range map[string]func(b *machine.Builder, p machine.Reg){
		"never writes":   func(b *machine.Builder, p machine.Reg) { b.Do(op.Store, machine.At(p, 0), b.NewVector()) },
		"no parameter q": func(b *machine.Builder, _ machine.Reg) { b.Param("q") },
		"no result 0":    func(b *machine.Builder, _ machine.Reg) { b.Result(0) },
		"has no rule":    func(b *machine.Builder, _ machine.Reg) { b.Vector(op.Compress) },
		"is spare": func(b *machine.Builder, p machine.Reg) {
			b.Do(op.Store, machine.At(p, 0), b.Splat(1))
		},
	} {
		_, err := assemble(avx2, 0, mistake)
		require.ErrorContains(t, err, want)
	}
}
