package messaging

import (
	"fmt"

	"github.com/shoal/shoal/internal/precise"
	"github.com/shoal/shoal/step"
)

// Out2D64 is the field through which a rule writes a [Spatial2D64] list.
type Out2D64[M any] struct{ port spatial64Out[M] }

// Out3D64 is the field through which a rule writes a [Spatial3D64] list.
type Out3D64[M any] struct{ port spatial64Out[M] }

// In2D64 is the field through which a rule reads a [Spatial2D64] list.
type In2D64[M any] struct{ port reader[*spatial64[M]] }

// In3D64 is the field through which a rule reads a [Spatial3D64] list.
type In3D64[M any] struct{ port reader[*spatial64[M]] }

type spatial64Out[M any] struct {
	list *spatial64[M]
	placedOutbox[M, float64]
}

func (o *spatial64Out[M]) Link() (step.Link, error) { return link(o.list, true) }

func (o *spatial64Out[M]) Begin(s *step.Scope) error {
	return o.begin(&o.list.store, o.list.exact[:o.list.dims()], s)
}

// End names the agent if a position is not finite.
func (o *spatial64Out[M]) End(s *step.Scope) error {
	l := o.list
	if err := o.end(&l.store, l.exact[:l.dims()], s); err != nil {
		return err
	}
	if i, err := precise.FirstInvalid(&l.exact, o.outbox.base); err != nil {
		err = l.blame(i, fmt.Errorf("its message has an %w", err))
		o.Undo(s)
		return err
	}
	l.points.WrapAll(&l.exact, o.outbox.base)
	return nil
}

func (o *spatial64Out[M]) Undo(*step.Scope) { o.list.truncate(o.outbox.base) }
