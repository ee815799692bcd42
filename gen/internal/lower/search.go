package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// hitSize is the size of an element of shoalimpl.Tile.Hits.
const hitSize = 4

// answerFields names the field of shoalimpl.Tile that holds each part of an answer.
var answerFields = [...]string{
	ir.AnswerX: "X", ir.AnswerY: "Y", ir.AnswerZ: "Z", ir.AnswerLanes: "Lanes", ir.AnswerSeam: "Seam", ir.AnswerMore: "More",
}

// loadTileField puts the address of the tiles in the register first, and returns a field of a Query's or an Ask's.
func (l *lowering) loadTileField(site *ir.Value, name string) machine.Mem {
	l.Do(op.Set, l.first, l.frameField("Tiles"))
	return l.tileField(site, name)
}

// tileField is loadTileField for when the address is there already.
func (l *lowering) tileField(site *ir.Value, name string) machine.Mem {
	return l.file.field(l.first, "Tile", l.layout.Site(site), name)
}

func (l *lowering) search(v *ir.Value) {
	switch v.Op {
	case ir.Query:
		l.Do(op.MaskBits, l.first, l.reg(v.Args[4]))
		l.Do(op.Set, l.second, l.first.Int32())
		l.Do(op.Set, l.loadTileField(v, "Active"), l.second)
		l.Do(op.Set, l.tileField(v, "Fresh"), machine.Imm(1))
		for i, field := range []string{"X", "Y", "Z", "R"} {
			l.Do(op.Store, l.tileField(v, field), l.reg(v.Args[i]))
		}
	case ir.Ask:
		l.ask(l.layout.Site(v))
		l.Do(op.Set, l.loadTileField(v, "Fresh"), machine.Imm(0))
	default:
		l.answer(v, l.loadTileField(v.Args[0], answerFields[v.Imm]))
	}
}

func (l *lowering) answer(v *ir.Value, from machine.Mem) {
	switch {
	case v.Type == ir.F32:
		l.Do(op.Load, l.define(v), from)
	case v.Imm == ir.AnswerLanes:
		l.Do(op.MaskFromBits, l.define(v), from)
	default:
		flag := l.Vector(op.BroadcastI32, from)
		l.less(l.Splat(0), flag, l.define(v))
	}
}
