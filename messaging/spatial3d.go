package messaging

import "iter"

// Spatial3D is a list of messages with positions in space, whose readers see those within a radius.
//
// One goroutine writes it and finalizes it. Then any number may read it, until it is cleared.
type Spatial3D[M any] struct{ spatial[M] }

// NewSpatial3D returns an empty list. Queries may have any radius, and are fastest at about the one given here, which
// must lie in [2⁻⁶⁰, 2⁶⁰]. Space is unbounded unless an option makes it periodic.
func NewSpatial3D[M any](radius float32, options ...Option) (*Spatial3D[M], error) {
	l := new(Spatial3D[M])
	if err := l.init(l, 3, radius, options); err != nil {
		return nil, err
	}
	return l, nil
}

// Output adds a message. It panics where [Spatial3D.TryOutput] fails.
func (l *Spatial3D[M]) Output(msg M, x, y, z float32) { must(l.output(msg, x, y, z)) }

// TryOutput adds a message, or fails with [ErrAlreadyFinalized], [ErrInvalidPosition] or [ErrTooManyMessages].
func (l *Spatial3D[M]) TryOutput(msg M, x, y, z float32) error { return l.output(msg, x, y, z) }

// OutputAll adds all the messages, or fails as [Spatial3D.TryOutput] does and adds none. The slices have one length.
func (l *Spatial3D[M]) OutputAll(msgs []M, x, y, z []float32) error {
	return l.outputAll(msgs, x, y, z)
}

// ReadNearby yields each message within r of a position, with its squared distance. The pointers lead into the list's
// own memory, which the next tick's messages reuse. It panics where [Spatial3D.TryReadNearby] fails.
//
// The order depends only on the sequence of outputs, the list's radius and options, and the query.
func (l *Spatial3D[M]) ReadNearby(x, y, z, r float32) iter.Seq2[*M, float32] {
	return l.nearby(x, y, z, r)
}

// TryReadNearby is [Spatial3D.ReadNearby], or fails with [ErrNotFinalized], [ErrInvalidPosition] or [ErrInvalidRadius].
func (l *Spatial3D[M]) TryReadNearby(x, y, z, r float32) (iter.Seq2[*M, float32], error) {
	if err := l.checkRead(x, y, z, r); err != nil {
		return nil, err
	}
	return l.nearby(x, y, z, r), nil
}

// Out returns a port for a rule that writes the list.
func (l *Spatial3D[M]) Out() Out3D[M] { return Out3D[M]{spatialOut[M]{list: &l.spatial}} }

// In returns a port for a rule that reads the list.
func (l *Spatial3D[M]) In() In3D[M] { return In3D[M]{reader[*spatial[M]]{&l.spatial}} }
