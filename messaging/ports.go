package messaging

import (
	"fmt"

	"github.com/shoal/shoal/step"
)

// Out is the field through which a rule writes a [BruteForce] list.
type Out[M any] struct {
	list  *BruteForce[M]
	draft draft[M]
}

// Link implements [step.Port].
func (o *Out[M]) Link() (step.Link, error) { return link(o.list, true) }

// Begin implements [step.Port].
func (o *Out[M]) Begin(s *step.Scope) error { return o.draft.begin(&o.list.store, s) }

// End implements [step.Port].
func (o *Out[M]) End(s *step.Scope) error { return o.draft.end(&o.list.store, s) }

// In is the field through which a rule reads a [BruteForce] list.
type In[M any] struct{ list *BruteForce[M] }

// Link implements [step.Port].
func (in *In[M]) Link() (step.Link, error) { return link(in.list, false) }

// Begin implements [step.Port].
func (in *In[M]) Begin(*step.Scope) error { return in.list.beginReading() }

// End implements [step.Port].
func (in *In[M]) End(*step.Scope) error { return nil }

// Out2D is the field through which a rule writes a [Spatial2D] list.
type Out2D[M any] struct{ spatialOut[M] }

// Out3D is the field through which a rule writes a [Spatial3D] list.
type Out3D[M any] struct{ spatialOut[M] }

// In2D is the field through which a rule reads a [Spatial2D] list.
type In2D[M any] struct{ spatialIn[M] }

// In3D is the field through which a rule reads a [Spatial3D] list.
type In3D[M any] struct{ spatialIn[M] }

// spatialLink links to the list as its user knows it, so that the engine sees one list whichever way it meets it.
func spatialLink[M any](l *spatial[M], writes bool) (step.Link, error) {
	attached, err := link(l, writes)
	if err == nil {
		attached.List = l.outer
	}
	return attached, err
}

type spatialIn[M any] struct{ list *spatial[M] }

// Link implements [step.Port].
func (in *spatialIn[M]) Link() (step.Link, error) { return spatialLink(in.list, false) }

// Begin implements [step.Port].
func (in *spatialIn[M]) Begin(*step.Scope) error { return in.list.beginReading() }

// End implements [step.Port].
func (in *spatialIn[M]) End(*step.Scope) error { return nil }

type spatialOut[M any] struct {
	list  *spatial[M]
	draft draft[M]
	at    [3]tail[float32]
}

// Link implements [step.Port].
func (o *spatialOut[M]) Link() (step.Link, error) { return spatialLink(o.list, true) }

// Begin implements [step.Port].
func (o *spatialOut[M]) Begin(s *step.Scope) error {
	if err := o.draft.begin(&o.list.store, s); err != nil {
		return err
	}
	for axis := range o.list.index.dims {
		o.at[axis].begin(&o.list.in[axis], len(s.IDs), o.draft.borrowed)
	}
	return nil
}

// End implements [step.Port]. If a position is not finite it names the agent, and publishes nothing.
func (o *spatialOut[M]) End(s *step.Scope) error {
	l := o.list
	if err := o.draft.end(&l.store, s); err != nil {
		return err
	}
	for axis := range l.index.dims {
		o.at[axis].end(&l.in[axis], o.draft.keep)
	}
	if i, err := l.settle(o.draft.base, s.Pool); err != nil {
		err = l.blame(i, fmt.Errorf("its message has an %w", err))
		l.truncate(o.draft.base)
		return err
	}
	return nil
}
