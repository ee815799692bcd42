package step

import (
	"unsafe"

	"github.com/shoal/shoal/parallel"
)

// plain runs a rule's own method, on agents copied out of their columns.
type plain[A any] struct {
	rule    Rule[A]
	leaves  []Leaf
	job     *job
	workers []*plainWorker[A]
}

type plainWorker[A any] struct {
	ctx    Ctx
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
	w.ctx = j.shared
	defer func() {
		if r := recover(); r != nil {
			err = &AgentError{w.ctx.ID(), parallel.NewPanicError(r)}
		}
	}()
	for ; lo < hi; lo += len(w.agents) {
		if err := j.ctx.Err(); err != nil {
			return err
		}
		agents := w.agents[:min(len(w.agents), hi-lo)]
		for i, leaf := range p.leaves {
			field, column := p.layouts(agents, i, lo)
			moverOf(leaf.Type.Size()).copy(field, column, len(agents))
		}
		for i := range agents {
			w.ctx.enter(j.scope.IDs[lo+i], int32(lo+i))
			p.rule.Step(&agents[i], &w.ctx)
			j.dead[lo+i] = w.ctx.agent.dead
		}
		for i, leaf := range p.leaves {
			field, column := p.layouts(agents, i, lo)
			moverOf(leaf.Type.Size()).copy(column, field, len(agents))
		}
	}
	return nil
}

// layouts locates a leaf in the copied agents, and in its column from the given row on.
func (p *plain[A]) layouts(agents []A, leaf, row int) (field, column strided) {
	l := p.leaves[leaf]
	field = strided{unsafe.Add(unsafe.Pointer(&agents[0]), l.Offset), unsafe.Sizeof(agents[0])}
	return field, strided{p.job.columns[leaf], l.Type.Size()}.from(row)
}
