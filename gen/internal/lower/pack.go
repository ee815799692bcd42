package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// An entry of the list of messages that some lane needs has the message's index, and then a bit for each lane.
const keptIndex, keptLanes, keptSize = 0, 4, 8

// packing is the scratch memory of the loops that pass.Compact makes. They never return to Go, so all of a kernel's
// share it.
type packing struct {
	buffers            []machine.Mem
	kept               machine.Mem
	packedEnd, keptEnd machine.Mem
}

func (l *lowering) packs() *packing {
	if l.packing == nil {
		l.packing = &packing{
			packedEnd: l.Slot(machine.IntegerSize), keptEnd: l.Slot(machine.IntegerSize),
			kept: l.Buffer(keptSize * (l.file.Value("MaxHits") + 1)),
		}
	}
	return l.packing
}

// buffer returns the start of buffer n.
func (l *lowering) buffer(n int) machine.Mem {
	p := l.packs()
	for len(p.buffers) <= n {
		// The spare vectors take the tails of whole rounds, and keep the buffers off the same cache sets.
		p.buffers = append(p.buffers, l.Buffer(l.ISA.VectorSize()*(l.file.Value("MaxHits")+20)))
	}
	return p.buffers[n]
}

// inBuffer returns the place in buffer n that matches an address in the first.
func (l *lowering) inBuffer(n int, address machine.Reg) machine.Mem {
	return machine.At(address, l.buffer(n).Disp-l.buffer(0).Disp)
}

// packedBounds is bounds for the loops after the one that packs.
func (l *lowering) packedBounds(v *ir.Value) (step int) {
	p := l.packs()
	if v.Imm == ir.Kept {
		l.Do(op.Address, l.packed, l.buffer(0))
		l.Do(op.Address, l.first, p.kept)
		l.Do(op.Set, l.second, p.keptEnd)
		return keptSize
	}
	step, round := l.ISA.VectorSize(), 1
	if v.Wide != nil {
		round = v.Wide.Count
	}
	// The last round runs whole, on garbage if need be.
	l.Do(op.Address, l.first, l.buffer(0))
	l.Do(op.Set, l.second, p.packedEnd)
	l.Do(op.Add, l.second, machine.Imm(round*step-1))
	return step
}

// rewind starts a loop that stages or packs.
func (l *lowering) rewind(v *ir.Value) {
	l.Do(op.Address, l.staged, l.buffer(0))
	if v.Imm == ir.Packing {
		l.Do(op.Set, l.packed, l.staged)
		l.Do(op.Address, l.kept, l.packs().kept)
	}
}

// advanceBuffers ends a round of so many iterations.
func (l *lowering) advanceBuffers(v *ir.Value, count int) {
	switch v.Imm {
	case ir.Staging, ir.Packing:
		l.Do(op.Add, l.staged, machine.Imm(count*l.ISA.VectorSize()))
	case ir.Kept:
		l.Do(op.CountOnes, l.second, l.keptBits())
		l.skipLanes(l.second)
	}
}

// skipLanes moves the register packed past so many lanes.
func (l *lowering) skipLanes(count machine.Reg) {
	l.Do(op.Address, l.packed, machine.At(l.packed, 0).Indexed(count, machine.LaneSize))
}

// endPacking notes where the last two loops must stop.
func (l *lowering) endPacking() {
	l.Do(op.Set, l.packs().packedEnd, l.packed)
	l.Do(op.Set, l.packs().keptEnd, l.kept)
}

// keptBits returns the lanes of the entry that a loop over the kept candidates is at.
func (l *lowering) keptBits() machine.Mem { return machine.At(l.counter, keptLanes).Int32() }

func (l *lowering) pack(v *ir.Value) {
	switch v.Op {
	case ir.Pack:
		l.keep(v)
	case ir.LoadPacked:
		l.Do(op.Load, l.define(v), l.packedVector(v))
	case ir.StorePacked:
		l.Do(op.Store, l.packedVector(v), l.reg(v.Args[1]))
	case ir.KeptLanes:
		l.unpacker = l.NewUnpacker(l.define(v), l.keptBits(), l.first)
	default:
		if from := l.inBuffer(int(v.Imm), l.packed); v.Type == ir.Bool {
			l.unpacker.UnpackMask(l.define(v), from)
		} else {
			l.unpacker.Unpack(l.define(v), from)
		}
	}
}

// packedVector returns the place that a LoadPacked or a StorePacked names.
func (l *lowering) packedVector(v *ir.Value) machine.Mem {
	position, address := v.Args[0], l.staged
	if position.Region.Imm == ir.Pairs {
		address = l.counter
	}
	return l.inBuffer(int(v.Imm), address).Offset(int(position.Imm) * l.ISA.VectorSize())
}

// keep lowers a Pack. It always writes an entry, and moves past it only if a lane is set, which spares a branch.
func (l *lowering) keep(v *ir.Value) {
	mask, bits := l.reg(v.Args[1]), l.first
	l.takeIndex(v.Args[0])
	l.Do(op.MaskBits, bits, mask)
	l.Do(op.Set, machine.At(l.kept, keptIndex).Int32(), l.index)
	l.Do(op.Set, machine.At(l.kept, keptLanes).Int32(), bits)
	var inputs []machine.Reg
	for _, input := range v.Args[2:] {
		inputs = append(inputs, l.reg(input))
	}
	packer := l.NewPacker(mask, bits)
	for n, x := range inputs {
		l.Do(op.Store, l.inBuffer(n, l.packed), packer.Pack(x))
	}
	l.Tested(op.CountOnes, l.second, bits.Int32())
	l.skipLanes(l.second)
	l.Do(op.Address, l.second, machine.At(l.kept, keptSize))
	l.SetIf(op.NotEqual, l.kept, l.second)
}
