package messaging

import (
	"fmt"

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

type spatialOut[M any] struct {
	list   *spatial[M]
	outbox outbox[M]
	at     [3]outColumn[float32] `slot:"at"`
}

func (o *spatialOut[M]) Link() (step.Link, error) { return link(o.list, true) }

func (o *spatialOut[M]) Begin(s *step.Scope) error {
	if err := o.outbox.begin(&o.list.store, s); err != nil {
		return err
	}
	for axis := range o.list.dims() {
		o.at[axis].begin(&o.list.at[axis], len(s.IDs), o.outbox.borrowed)
	}
	return nil
}

// End names the agent if a position is not finite.
func (o *spatialOut[M]) End(s *step.Scope) error {
	l := o.list
	if err := o.outbox.end(&l.store, s); err != nil {
		return err
	}
	for axis := range l.dims() {
		o.at[axis].end(&l.at[axis], o.outbox.keep)
	}
	i, err := l.wrapping.run(&l.source.Index, l.at, o.outbox.base, s.Pool)
	if err != nil {
		err = l.blame(i, fmt.Errorf("its message has an %w", err))
		o.Undo(s)
	}
	return err
}

func (o *spatialOut[M]) Undo(*step.Scope) { o.list.truncate(o.outbox.base) }
