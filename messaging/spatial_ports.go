package messaging

import (
	"fmt"

	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/step"
)

// Out2D is the field through which a rule writes a [Spatial2D] list.
type Out2D[M any] struct{ port spatialOut[M] }

// Out3D is the field through which a rule writes a [Spatial3D] list.
type Out3D[M any] struct{ port spatialOut[M] }

// In2D is the field through which a rule reads a [Spatial2D] list.
type In2D[M any] struct{ port reader[*spatial[M]] }

// In3D is the field through which a rule reads a [Spatial3D] list.
type In3D[M any] struct{ port reader[*spatial[M]] }

// placedOutbox is an outbox with a position for each message.
type placedOutbox[M any, F index.Float] struct {
	outbox outbox[M]
	at     [3]outColumn[F] `slot:"at"`
}

func (o *placedOutbox[M, F]) begin(list *store[M], at [][]F, s *step.Scope) error {
	if err := o.outbox.begin(list, s); err != nil {
		return err
	}
	for axis := range at {
		o.at[axis].begin(&at[axis], len(s.IDs), o.outbox.borrowed)
	}
	return nil
}

func (o *placedOutbox[M, F]) end(list *store[M], at [][]F, s *step.Scope) error {
	if err := o.outbox.end(list, s); err != nil {
		return err
	}
	for axis := range at {
		o.at[axis].end(&at[axis], o.outbox.keep)
	}
	return nil
}

type spatialOut[M any] struct {
	list *spatial[M]
	placedOutbox[M, float32]
}

func (o *spatialOut[M]) Link() (step.Link, error) { return link(o.list, true) }

func (o *spatialOut[M]) Begin(s *step.Scope) error {
	return o.begin(&o.list.store, o.list.at[:o.list.dims()], s)
}

// End names the agent if a position is not finite.
func (o *spatialOut[M]) End(s *step.Scope) error {
	l := o.list
	if err := o.end(&l.store, l.at[:l.dims()], s); err != nil {
		return err
	}
	l.mostOwn = min(l.mostOwn+1, int32(len(l.msgs)))
	i, err := l.wrapping.run(&l.source.Index, l.at, o.outbox.base, s.Pool)
	if err != nil {
		err = l.blame(i, fmt.Errorf("its message has an %w", err))
		o.Undo(s)
	}
	return err
}

func (o *spatialOut[M]) Undo(*step.Scope) { o.list.truncate(o.outbox.base) }
