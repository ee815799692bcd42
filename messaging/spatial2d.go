package messaging

import "iter"

// Spatial2D is a list of messages with positions in the plane, whose readers see those within a radius.
//
// One goroutine writes it and finalizes it. Then any number may read it, until it is cleared.
type Spatial2D[M any] struct{ spatial[M] }

// NewSpatial2D returns an empty list. Queries may have any radius, and are fastest at about the one given here, which
// must lie in [2⁻⁶⁰, 2⁶⁰]. Space is unbounded unless an option makes it periodic.
func NewSpatial2D[M any](radius float32, options ...Option) (*Spatial2D[M], error) {
	l := new(Spatial2D[M])
	if err := l.init(l, 2, radius, options); err != nil {
		return nil, err
	}
	return l, nil
}

// Output adds a message. It panics where [Spatial2D.TryOutput] fails.
func (l *Spatial2D[M]) Output(msg M, x, y float32) { must(l.output(msg, x, y, 0)) }

// TryOutput adds a message, or fails with [ErrAlreadyFinalized], [ErrInvalidPosition] or [ErrTooManyMessages].
func (l *Spatial2D[M]) TryOutput(msg M, x, y float32) error { return l.output(msg, x, y, 0) }

// OutputAll adds all the messages, or fails as [Spatial2D.TryOutput] does and adds none. The slices have one length.
func (l *Spatial2D[M]) OutputAll(msgs []M, x, y []float32) error { return l.outputAll(msgs, x, y) }

// ReadNearby yields each message within r of a position, with its squared distance. The pointers lead into the list's
// own memory, which the next tick's messages reuse. It panics where [Spatial2D.TryReadNearby] fails.
//
// The order depends only on the sequence of outputs, the list's radius and options, and the query.
func (l *Spatial2D[M]) ReadNearby(x, y, r float32) iter.Seq2[*M, float32] {
	return l.nearby(x, y, 0, r)
}

// TryReadNearby is [Spatial2D.ReadNearby], or fails with [ErrNotFinalized], [ErrInvalidPosition] or [ErrInvalidRadius].
func (l *Spatial2D[M]) TryReadNearby(x, y, r float32) (iter.Seq2[*M, float32], error) {
	if err := l.checkRead(x, y, 0, r); err != nil {
		return nil, err
	}
	return l.nearby(x, y, 0, r), nil
}

// Out returns a port for a rule that writes the list.
func (l *Spatial2D[M]) Out() Out2D[M] { return Out2D[M]{spatialOut[M]{list: &l.spatial}} }

// In returns a port for a rule that reads the list.
func (l *Spatial2D[M]) In() In2D[M] { return In2D[M]{reader[*spatial[M]]{&l.spatial}} }
