package messaging

import (
	"fmt"

	"github.com/shoal/shoal/internal/sized"
	"github.com/shoal/shoal/step"
)

// SizedOut2D is the field through which a rule writes a [Sized2D] list.
type SizedOut2D[M any] struct{ port sizedOut[M] }

// SizedOut3D is the field through which a rule writes a [Sized3D] list.
type SizedOut3D[M any] struct{ port sizedOut[M] }

// SizedIn2D is the field through which a rule reads a [Sized2D] list.
type SizedIn2D[M any] struct{ port reader[*sizedList[M]] }

// SizedIn3D is the field through which a rule reads a [Sized3D] list.
type SizedIn3D[M any] struct{ port reader[*sizedList[M]] }

type sizedOut[M any] struct {
	list *sizedList[M]
	placedOutbox[M, float32]
	radii outColumn[float32] `slot:"radius"`
}

func (o *sizedOut[M]) Link() (step.Link, error) { return link(o.list, true) }

func (o *sizedOut[M]) Begin(s *step.Scope) error {
	if err := o.begin(&o.list.store, o.list.at[:o.list.dims()], s); err != nil {
		return err
	}
	o.radii.begin(&o.list.radii, len(s.IDs), o.outbox.borrowed)
	return nil
}

// End names the agent if a position or a radius is invalid.
func (o *sizedOut[M]) End(s *step.Scope) error {
	l := o.list
	if err := o.end(&l.store, l.at[:l.dims()], s); err != nil {
		return err
	}
	o.radii.end(&l.radii, o.outbox.keep)
	i, err := l.wrapping.run(&l.source.Index, l.at, o.outbox.base, s.Pool)
	if err == nil {
		i, err = sized.FirstInvalid(l.radii[o.outbox.base:])
		i += o.outbox.base
	}
	if err != nil {
		err = l.blame(i, fmt.Errorf("its message has an %w", err))
		o.Undo(s)
	}
	return err
}

func (o *sizedOut[M]) Undo(*step.Scope) { o.list.truncate(o.outbox.base) }
