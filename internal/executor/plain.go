package executor

import (
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// plain runs a rule's own method, on agents copied out of their columns.
type plain[A any] struct {
	rule    step.Rule[A]
	leaves  []layout.Leaf
	job     *job
	workers []*plainWorker[A]
	results []unsafe.Pointer // The columns that results go to.
}

type plainWorker[A any] struct {
	turn   turn.Turn
	agents [32]A // Few enough that cancellation is prompt.
}

func (p *plain[A]) prepare(workers int) error {
	for len(p.workers) < workers {
		p.workers = append(p.workers, new(plainWorker[A]))
	}
	p.job.expectDeaths()
	return nil
}

func (p *plain[A]) block(worker, lo, hi int) (err error) {
	w, j := p.workers[worker], p.job
	w.turn = j.shared
	defer func() {
		if r := recover(); r != nil {
			err = &step.AgentError{ID: w.turn.Agent.ID, Cause: parallel.NewPanicError(r)}
		}
	}()
	for ; lo < hi; lo += len(w.agents) {
		if err := j.ctx.Err(); err != nil {
			return err
		}
		agents := w.agents[:min(len(w.agents), hi-lo)]
		for i, leaf := range p.leaves {
			field, column := p.layouts(agents, j.columns, i, lo)
			layout.MoverOf(leaf.Type.Size()).Copy(field, column, len(agents))
		}
		for i := range agents {
			w.turn.Enter(j.scope.IDs[lo+i], int32(lo+i))
			p.rule.Step(&agents[i], ctxOf(&w.turn))
			j.dead[lo+i] = w.turn.Agent.Dead
		}
		for i, leaf := range p.leaves {
			field, column := p.layouts(agents, p.results, i, lo)
			layout.MoverOf(leaf.Type.Size()).Copy(column, field, len(agents))
		}
	}
	return nil
}

// layouts locates a leaf in the copied agents, and in its column from the given row on.
func (p *plain[A]) layouts(agents []A, columns []unsafe.Pointer, leaf, row int) (field, column layout.Strided) {
	l := p.leaves[leaf]
	field = layout.Strided{Base: unsafe.Add(unsafe.Pointer(&agents[0]), l.Offset), Stride: unsafe.Sizeof(agents[0])}
	return field, layout.Strided{Base: columns[leaf], Stride: l.Type.Size()}.From(row)
}

// ctxOf returns the face that a turn shows to a rule.
func ctxOf(t *turn.Turn) *step.Ctx { return (*step.Ctx)(unsafe.Pointer(t)) }

// This fails to compile if a step.Ctx gains a field.
const _ = unsafe.Sizeof(turn.Turn{}) - unsafe.Sizeof(step.Ctx{})
