package asm

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// ISA is an instruction set that shoal has code for. All of them give the same bits.
type ISA uint32

// The instruction sets, from the slowest to the fastest.
const (
	Portable ISA = iota
	AVX2
	AVX512
)

// ErrISA reports an instruction set that is unknown, or that this CPU or build lacks.
var ErrISA = errors.New("unusable instruction set")

var names = [...]string{Portable: "portable", AVX2: "avx2", AVX512: "avx512"}

// String returns the name that SHOAL_ISA takes.
func (isa ISA) String() string {
	if isa >= ISA(len(names)) {
		return fmt.Sprintf("ISA(%d)", uint32(isa))
	}
	return names[isa]
}

// Lanes returns how many agents one instruction serves.
func (isa ISA) Lanes() int { return [...]int{Portable: 1, AVX2: 8, AVX512: 16}[isa] }

var (
	active    atomic.Uint32
	errChoice error
)

func init() {
	var isa ISA
	isa, errChoice = choose(os.Getenv("SHOAL_ISA"), Supported())
	active.Store(uint32(isa))
}

// Active returns the instruction set in use: the one that SHOAL_ISA names, or else the best that the CPU has.
func Active() ISA { return ISA(active.Load()) }

// Err reports a SHOAL_ISA that cannot be honoured. Constructors and runs return it.
func Err() error { return errChoice }

// Use switches the whole process to isa, and returns a function that switches back. It is for comparing paths in tests
// and benchmarks. Work that is under way keeps its results. It panics unless [Supported] lists isa.
func Use(isa ISA) (restore func()) {
	if _, err := choose(isa.String(), Supported()); err != nil {
		panic(err)
	}
	before := active.Swap(uint32(isa))
	return func() { active.Store(before) }
}

// Supported lists the instruction sets that this CPU and build can run, from the slowest to the fastest.
func Supported() []ISA {
	isas := []ISA{Portable}
	if !hasAssembly || !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT) {
		return isas
	}
	isas = append(isas, AVX2)
	// Package cpu also knows that macOS before 12.2 corrupts the mask registers on a signal, which cpuid cannot tell.
	if cpu.X86.HasAVX512 && cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL) {
		isas = append(isas, AVX512)
	}
	return isas
}

func choose(name string, supported []ISA) (ISA, error) {
	if name == "" {
		return supported[len(supported)-1], nil
	}
	i := slices.Index(names[:], strings.ToLower(name))
	if i < 0 {
		return Portable, fmt.Errorf("%w: SHOAL_ISA=%q is none of %s", ErrISA, name, strings.Join(names[:], ", "))
	}
	if !slices.Contains(supported, ISA(i)) {
		return Portable, fmt.Errorf("%w: SHOAL_ISA=%s, but this CPU and build run only %v", ErrISA, name, supported)
	}
	return ISA(i), nil
}
