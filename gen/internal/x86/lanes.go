package x86

import (
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// widening returns the instruction that extends narrow numbers to lanes.
func widening(m machine.Mem) mnemonic {
	if m.Signed {
		return [...]mnemonic{1: x86.VPMOVSXBD, 2: x86.VPMOVSXWD}[m.Size]
	}
	return [...]mnemonic{1: x86.VPMOVZXBD, 2: x86.VPMOVZXWD}[m.Size]
}

func load(b *machine.Builder, o machine.Operation) {
	if from := o.X.(machine.Mem); from.Narrow() {
		emit(b, widening(from), in(from), out(o.Dst))
	} else {
		emit(b, x86.VMOVUPS, in(from), out(o.Dst))
	}
}

// store takes the rule for numbers narrower than a lane.
func store(narrow func(b *machine.Builder, to machine.Mem, x machine.Reg)) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		if to := o.Dst.(machine.Mem); to.Narrow() {
			narrow(b, to, o.X.(machine.Reg))
		} else {
			emit(b, x86.VMOVUPS, in(o.X), out(to))
		}
	}
}

func loadQuad(b *machine.Builder, o machine.Operation) {
	from := o.X.(machine.Mem)
	emit(b, x86.VMOVSS, in(from), out(o.Dst))
	for lane := 1; lane < 4; lane++ {
		emit(b, quaternary(x86.VINSERTPS).with(lane<<4), in(from.Offset(machine.LaneSize*lane)), in(o.Dst), out(o.Dst))
	}
}

var insertions = [...]mnemonic{1: quaternary(x86.VPINSRB), 2: quaternary(x86.VPINSRW), 4: quaternary(x86.VPINSRD)}

// loadLanes fills 16 bytes at a time, and takes the instruction that puts those in a vector.
func loadLanes(insertQuad mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		dst, from, indexes, lanes := o.Dst.(machine.Reg), o.X.(machine.Mem), o.Y.(machine.Mem), b.ISA.Lanes
		perPart := machine.QuadSize / from.Size
		var all machine.Reg
		for first := 0; first < lanes; first += perPart {
			part := b.NewVector()
			if from.Narrow() {
				b.Split(part, b.Splat(0))
			}
			for i := first; i < min(first+perPart, lanes); i++ {
				if b.Do(op.Set, from.Index, indexes.Offset(machine.LaneSize*i).Int32()); i == first && !from.Narrow() {
					emit(b, binary(x86.VMOVD), in(from), out(part.Quad()))
				} else {
					emit(b, insertions[from.Size].with(i-first), in(from), in(part.Quad()), out(part.Quad()))
				}
			}
			if first == 0 {
				all = part
			} else {
				emit(b, insertQuad.with(first/perPart), in(part.Quad()), in(all), out(all))
			}
		}
		if from.Narrow() {
			emit(b, widening(from), in(all.Low(lanes*from.Size)), out(dst))
		} else {
			b.Move(dst, all)
		}
	}
}

// broadcastInteger takes an integer register only on AVX-512.
func broadcastInteger(b *machine.Builder, o machine.Operation) {
	if from, _ := o.X.(machine.Mem); from.Area == machine.Parameter {
		// go vet would take the last letter of VPBROADCASTD for the size of the argument, and that for 8 bytes.
		b.Do(op.Broadcast, o.Dst, from)
	} else {
		emit(b, x86.VPBROADCASTD, in(low32(o.X)), out(o.Dst))
	}
}

func spreadLane(b *machine.Builder, o machine.Operation) {
	emit(b, mnemonic(x86.VSHUFPS).with(0b01010101*int(o.Y.(machine.Imm))), in(o.X), in(o.X), out(o.Dst))
}

func toInteger(b *machine.Builder, o machine.Operation) {
	m := binary(x86.VMOVD)
	if lane := int(o.Y.(machine.Imm)); lane > 0 {
		m = ternary(x86.VPEXTRD).with(lane)
	}
	emit(b, m, in(o.X), out(low32(o.Dst)))
}

func upperHalf(b *machine.Builder, o machine.Operation) {
	switch o.X.(machine.Reg).Size {
	case 64:
		emit(b, mnemonic(x86.VEXTRACTF64X4).with(1), in(o.X), out(o.Dst))
	case 32:
		emit(b, ternary(x86.VEXTRACTF128).with(1), in(o.X), out(o.Dst))
	case 16:
		emit(b, ternary(x86.VMOVHLPS), in(o.X), in(o.X), out(o.Dst))
	default:
		emit(b, x86.VMOVSHDUP, in(o.X), out(o.Dst))
	}
}

// runningSums adds up by doubling. It takes a function that returns what to add to v for each distance.
func runningSums(earlier func(b *machine.Builder, v machine.Reg, zero machine.Operand, distance int) machine.Reg) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		v := o.X.(machine.Reg)
		for distance := 1; distance < b.ISA.Lanes; distance *= 2 {
			v = b.Vector(op.AddI32, v, earlier(b, v, o.Y, distance))
		}
		b.Move(o.Dst.(machine.Reg), v)
	}
}
