package x86

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

// The loops that pass.Compact makes keep three more addresses.
var (
	packedReg = reg.RCX // The next packed pair, in the first buffer.
	keptReg   = reg.R15 // The next entry of the list of messages that some lane needs.
	stagedReg = reg.R14 // The running candidate's vector, in the first buffer. Packing in place never overtakes it.
)

// keptSize is the size of such an entry: the message's index, then a bit for each lane.
const keptSize = 8

// packing is the scratch memory of those loops. They never return to Go, so all of a kernel's share it.
type packing struct {
	buffers            []*operand.Mem
	kept               *operand.Mem
	packedEnd, keptEnd *operand.Mem
}

func (l *lowering) packs() *packing {
	if l.packing == nil {
		l.packing = &packing{packedEnd: l.slot(8), keptEnd: l.slot(8), kept: l.space(keptSize * (l.file.Value("MaxHits") + 1))}
	}
	return l.packing
}

// buffer returns the address in buffer n that matches from, an address in the first.
func (l *lowering) buffer(n int, from reg.Register) operand.Mem {
	p := l.packs()
	for len(p.buffers) <= n {
		// The spare vectors take the tails of whole rounds, and keep the buffers off the same cache sets.
		p.buffers = append(p.buffers, l.space(4*l.isa.Lanes()*(l.file.Value("MaxHits")+20)))
	}
	return at(from, p.buffers[n].Disp-p.buffers[0].Disp)
}

// packedBounds is bounds for the loops after the one that packs.
func (l *lowering) packedBounds(v *ir.Value) (step int) {
	p := l.packs()
	if v.Imm == ir.Kept {
		l.scalar(leaq, *p.buffers[0], packedReg)
		l.scalar(leaq, *p.kept, reg.RAX)
		l.scalar(movq, *p.keptEnd, reg.RDX)
		return keptSize
	}
	step, round := 4*l.isa.Lanes(), 1
	if v.Wide != nil {
		round = v.Wide.Count
	}
	// The last round runs whole, on garbage if need be.
	l.scalar(leaq, *p.buffers[0], reg.RAX)
	l.scalar(movq, *p.packedEnd, reg.RDX)
	l.scalar(addq, operand.U32(round*step-1), reg.RDX)
	return step
}

// rewind starts a loop that stages or packs.
func (l *lowering) rewind(v *ir.Value) {
	l.buffer(0, stagedReg)
	l.scalar(leaq, *l.packs().buffers[0], stagedReg)
	if v.Imm == ir.Packing {
		l.scalar(movq, stagedReg, packedReg)
		l.scalar(leaq, *l.packs().kept, keptReg)
	}
}

// advanceBuffers ends a round of so many iterations.
func (l *lowering) advanceBuffers(v *ir.Value, count int) {
	switch v.Imm {
	case ir.Staging, ir.Packing:
		l.scalar(addq, operand.U32(count*4*l.isa.Lanes()), stagedReg)
	case ir.Kept:
		l.skipLanes(keptBits())
	}
}

// skipLanes moves packedReg past the lanes whose bits are given, and sets the zero flag if there are none.
func (l *lowering) skipLanes(lanes operand.Op) {
	l.scalar(binary(x86.POPCNTL), lanes, reg.EDX)
	l.scalar(leaq, at(packedReg, 0).Idx(reg.RDX, 4), packedReg)
}

// endPacking notes where the last two loops must stop.
func (l *lowering) endPacking() {
	p := l.packs()
	l.scalar(movq, packedReg, *p.packedEnd)
	l.scalar(movq, keptReg, *p.keptEnd)
}

func keptBits() operand.Mem { return at(counterReg, 4) }

func (l *lowering) pack(v *ir.Value) {
	packed := func() operand.Mem {
		vector := stagedReg
		if v.Args[0].Region.Imm == ir.Pairs {
			vector = counterReg
		}
		return l.buffer(int(v.Imm), vector).Offset(int(v.Args[0].Imm) * 4 * l.isa.Lanes())
	}
	switch v.Op {
	case ir.Pack:
		mask := l.reg(v.Args[1])
		l.index(v.Args[0])
		l.isa.bits(l, mask)
		l.scalar(movl, indexReg.As32(), at(keptReg, 0))
		l.scalar(movl, reg.EAX, at(keptReg, 4))
		var inputs []*vreg
		for _, input := range v.Args[2:] {
			inputs = append(inputs, l.reg(input))
		}
		l.isa.pack(l, mask, inputs)
		l.skipLanes(reg.EAX)
		l.scalar(leaq, at(keptReg, keptSize), reg.RDX)
		l.scalar(binary(x86.CMOVQNE), reg.RDX, keptReg)
	case ir.LoadPacked:
		l.emit(x86.VMOVUPS, op(packed()), out(l.define(v)))
	case ir.StorePacked:
		l.emit(x86.VMOVUPS, in(l.reg(v.Args[1])), op(packed()))
	case ir.KeptLanes:
		l.expand = l.isa.expander(l, keptBits(), l.define(v))
	default:
		l.expand(l.buffer(int(v.Imm), packedReg), v.Type == ir.Bool, l.define(v))
	}
}

// laneTable returns the address of a table in the pool with 8 bytes for each mask of 8 lanes.
func (f *File) laneTable(entry func(mask uint8, lane int) uint8) operand.Mem {
	table := make([][16]uint32, 256*8/64)
	for i := range 256 * 8 {
		table[i/64][i%64/4] |= uint32(entry(uint8(i/8), i%8)) << (8 * (i % 4))
	}
	return f.constant(table...)
}

// nthLane is the entry of the table that packs lanes: which lane is the nth one set.
func nthLane(mask uint8, n int) uint8 {
	for range n {
		mask &= mask - 1
	}
	return uint8(bits.TrailingZeros8(mask) % 8)
}

// laneRank is the entry of the table that unpacks them: how many set lanes come before this one, or -1 if it is clear.
func laneRank(mask uint8, lane int) uint8 {
	if mask>>lane&1 == 0 {
		return 0xff
	}
	return uint8(bits.OnesCount8(mask & (1<<lane - 1)))
}
