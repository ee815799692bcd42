package lower

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
)

// A kernel's integer registers have fixed jobs, which take them in this order.
const (
	firstJob = iota
	packedJob
	secondJob
	indexJob
	scratchJob
	frameJob
	viewsJob
	rowJob
	counterJob
	limitJob
	baseJob // This and the next only ever hold an inner loop's addresses.
	otherBaseJob
	stagedJob
	keptJob
	jobs
)

// integers are those registers.
type integers struct {
	// first and second are free within one IR value's code. An operation on vectors may change second.
	first, second machine.Reg

	scratch machine.Reg
	frame   machine.Reg // A rule's shoalimpl.Frame.
	views   machine.Reg // A rule's Frame.Views.
	row     machine.Reg // The running tile's first.
	counter machine.Reg // Of the innermost loop; outer ones count in memory.
	limit   machine.Reg
	index   machine.Reg // The element in hand.

	// The loops that pass.Compact makes keep three more addresses.
	packed machine.Reg // The next packed pair, in the first buffer.
	kept   machine.Reg // The next entry of the list of messages that some lane needs.
	staged machine.Reg // The running candidate's vector, in the first buffer. Packing in place never overtakes it.
}

func newIntegers(b *machine.Builder) integers {
	return integers{
		first: b.Fixed(firstJob), second: b.Fixed(secondJob), scratch: b.Fixed(scratchJob),
		frame: b.Fixed(frameJob), views: b.Fixed(viewsJob), row: b.Fixed(rowJob),
		counter: b.Fixed(counterJob), limit: b.Fixed(limitJob), index: b.Fixed(indexJob),
		packed: b.Fixed(packedJob), kept: b.Fixed(keptJob), staged: b.Fixed(stagedJob),
	}
}

// freeIn lists the registers in which an inner loop may keep addresses.
func (l *lowering) freeIn(loop *ir.Value) (free []machine.Reg) {
	numbers := []int{baseJob, otherBaseJob}
	switch {
	case l.column:
		numbers = slices.Concat([]int{frameJob, viewsJob}, numbers, []int{stagedJob, keptJob, packedJob})
	case loop.Imm == ir.While, loop.Imm == ir.Tiles:
		return nil // A pause keeps no integer register.
	case loop.Imm == ir.Packing:
	case loop.Imm == ir.Staging:
		numbers = append(numbers, keptJob, packedJob)
	case loop.Imm == ir.Kept:
		numbers = append(numbers, stagedJob, keptJob)
	default:
		numbers = append(numbers, stagedJob, keptJob, packedJob)
	}
	for n := jobs; n < l.ISA.Registers[machine.Integers].Count; n++ {
		numbers = append(numbers, n)
	}
	for _, n := range numbers {
		free = append(free, l.Fixed(n))
	}
	return free
}
