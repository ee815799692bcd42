package main

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

	"github.com/shoal/shoal/fuzz/census"
)

// routine is a function in assembly, ready to be mutated.
type routine struct {
	census.Routine
	// label holds the package's folder, the routine's name and a digest of its instructions' shapes.
	label string
	code  []located
}

type located struct {
	instruction
	line int
}

func newRoutine(r census.Routine, folder string) *routine {
	read, digest := &routine{Routine: r}, fnv.New32a()
	for i, line := range r.Lines {
		if in, ok := parse(line); ok {
			read.code = append(read.code, located{in, r.First + i})
			fmt.Fprintln(digest, in.shape())
		}
	}
	read.label = fmt.Sprintf("%s:%s:%08x", folder, r.Name, digest.Sum32())
	return read
}

var (
	vectorRegister  = regexp.MustCompile(`\b([XYZK])\d+\b`)
	generalRegister = regexp.MustCompile(`\b([A-D][XL]|[SD]IB?|BPB?|R\d+B?)\b`)
	symbol          = regexp.MustCompile(`^.*(\((SB|FP)\))`)
)

// shape writes an instruction without what can change while its meaning stays: the choice of registers, the names of
// labels and arguments, and the places of constants.
func (in instruction) shape() string {
	if in.isJump() {
		return in.name
	}
	shaped := instruction{name: in.name}
	for _, operand := range in.operands {
		operand = vectorRegister.ReplaceAllString(symbol.ReplaceAllString(operand, "$1"), "$1")
		shaped.operands = append(shaped.operands, generalRegister.ReplaceAllString(operand, "R"))
	}
	return shaped.String()
}

// name identifies a mutant for as long as its routine has the same instructions. The whole routine counts, because a
// change anywhere in it can decide whether the mutant matters.
func (m *mutant) name() string {
	return fmt.Sprintf("%s:%d %s", m.routine.label, m.index, m.after.shape())
}

// find returns the mutant of that name, or nil if it no longer applies.
func find(routines []*routine, name string) *mutant {
	for _, r := range routines {
		var index int
		place, ok := strings.CutPrefix(name, r.label)
		if !ok {
			continue
		}
		if _, err := fmt.Sscanf(place, ":%d", &index); err != nil || index < 0 || index >= len(r.code) {
			return nil
		}
		for k := range kinds {
			for _, m := range r.mutants(index, k) {
				if m.name() == name {
					return m
				}
			}
		}
	}
	return nil
}
