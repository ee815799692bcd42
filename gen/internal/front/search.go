package front

import (
	"go/types"

	"github.com/shoal/shoal/gen/internal/ir"
)

// search stands in for a method marked //shoal:search. Its iterator asks the driver for batches of candidates, and
// yields each to all the lanes that the batch is for.
func (m *machine) search(fn *types.Func, args []value) value {
	index, ok := m.deref(args[0]).(shared)
	if !ok {
		m.refuse("a search of something that is not a field of the rule: keep the port in one")
	}
	seq := fn.Signature().Results().At(0).Type()
	candidate := seq.Underlying().(*types.Signature).Params().At(0).Type().Underlying().(*types.Signature).Params().At(0).Type()
	iterator := builtin(func(yield []value) []value {
		m.guard(func() {
			site := &ir.Site{Path: index.path}
			m.Emit(ir.Value{Op: ir.Query, Site: site, Args: []*ir.Value{
				args[1].lo(), args[2].lo(), args[3].lo(), args[4].lo(), m.active(),
			}})
			m.join(func(done *target) {
				m.loop(ir.While, nil, func(*ir.Value) { m.batch(site, candidate, m.static(yield[0]), done) })
			})
		})
		return nil
	})
	return staticValue(seq, &iterator)
}

func (m *machine) batch(site *ir.Site, candidate types.Type, yield static, done *target) {
	ask := m.Emit(ir.Value{Op: ir.Ask, Site: site})
	answer := func(field ir.Field, t ir.Type) *ir.Value {
		return m.Emit(ir.Value{Op: ir.Answer, Type: t, Imm: field, Args: []*ir.Value{ask}})
	}
	hits := func(seam bool) func() {
		return func() {
			m.loop(ir.Hits, []*ir.Value{ask}, func(loop *ir.Value) {
				c := m.declare(m.zero(candidate))
				set := func(name string, v *ir.Value) { m.field(c, name).store(m, scalar(nil, v)) }
				set("Index", m.Emit(ir.Value{Op: ir.Hit, Type: ir.I32, Args: []*ir.Value{m.Counter(loop)}}))
				set("X", answer(ir.AnswerX, ir.F32))
				set("Y", answer(ir.AnswerY, ir.F32))
				set("Z", answer(ir.AnswerZ, ir.F32))
				set("Seam", m.Bool(seam))
				if goOn := m.invoke(yield, []value{c.load(m)}); m.now != nil {
					m.branch(goOn[0].lo(), nil, func() { m.jump(done) })
				}
			})
		}
	}
	m.branch(answer(ir.AnswerLanes, ir.Bool), func() { m.branch(answer(ir.AnswerSeam, ir.Bool), hits(true), hits(false)) }, nil)
	m.branch(answer(ir.AnswerMore, ir.Bool), nil, func() { m.jump(done) })
}
