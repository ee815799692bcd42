package messaging

import (
	"io"
	"iter"
)

// Sized2D is a [Spatial2D] whose messages each have a radius of their own. A query finds those that touch it: whose squared
// distance is at most (its radius + theirs)². A few wide messages do not make every query look far.
type Sized2D[M any] struct{ sizedList[M] }

// NewSized2D returns an empty list. The radius is that of a usual query, without the messages' own, and may be zero.
// The options are those of [NewSpatial2D].
func NewSized2D[M any](radius float32, options ...Option) (*Sized2D[M], error) {
	l := new(Sized2D[M])
	if err := l.init(l, 2, radius, options); err != nil {
		return nil, err
	}
	return l, nil
}

// Output adds a message. It panics where [Sized2D.TryOutput] fails.
func (l *Sized2D[M]) Output(msg M, x, y, radius float32) { must(l.output(msg, x, y, 0, radius)) }

// TryOutput adds a message, or fails with [ErrInvalidRadius] or as [Spatial2D.TryOutput] does.
func (l *Sized2D[M]) TryOutput(msg M, x, y, radius float32) error {
	return l.output(msg, x, y, 0, radius)
}

// OutputAll adds all the messages, or fails as [Sized2D.TryOutput] does and adds none. The slices have one length.
func (l *Sized2D[M]) OutputAll(msgs []M, x, y, radii []float32) error {
	return l.outputAll(msgs, radii, x, y)
}

// ReadNearby yields each message that comes within r of a position, with the squared distance of its centre. It panics,
// when the loop starts, where [Sized2D.TryReadNearby] fails.
func (l *Sized2D[M]) ReadNearby(x, y, r float32) iter.Seq2[*M, float32] {
	return l.touching(x, y, 0, r)
}

// TryReadNearby is [Sized2D.ReadNearby], or fails as [Spatial2D.TryReadNearby] does.
func (l *Sized2D[M]) TryReadNearby(x, y, r float32) (iter.Seq2[*M, float32], error) {
	if err := l.checkRead(x, y, 0, r); err != nil {
		return nil, err
	}
	return l.touching(x, y, 0, r), nil
}

// Out returns a port for a rule that writes the list.
func (l *Sized2D[M]) Out() SizedOut2D[M] { return SizedOut2D[M]{sizedOut[M]{list: &l.sizedList}} }

// In returns a port for a rule that reads the list.
func (l *Sized2D[M]) In() SizedIn2D[M] { return SizedIn2D[M]{reader[*sizedList[M]]{&l.sizedList}} }

// LoadState is [Spatial2D.LoadState].
func (l *Sized2D[M]) LoadState(r io.Reader) error { return l.load(l, 2, r) }

// Sized3D is a [Spatial3D] whose messages each have a radius of their own. A query finds those that touch it: whose squared
// distance is at most (its radius + theirs)². A few wide messages do not make every query look far.
type Sized3D[M any] struct{ sizedList[M] }

// NewSized3D returns an empty list. The radius is that of a usual query, without the messages' own, and may be zero.
// The options are those of [NewSpatial3D].
func NewSized3D[M any](radius float32, options ...Option) (*Sized3D[M], error) {
	l := new(Sized3D[M])
	if err := l.init(l, 3, radius, options); err != nil {
		return nil, err
	}
	return l, nil
}

// Output adds a message. It panics where [Sized3D.TryOutput] fails.
func (l *Sized3D[M]) Output(msg M, x, y, z, radius float32) { must(l.output(msg, x, y, z, radius)) }

// TryOutput adds a message, or fails with [ErrInvalidRadius] or as [Spatial3D.TryOutput] does.
func (l *Sized3D[M]) TryOutput(msg M, x, y, z, radius float32) error {
	return l.output(msg, x, y, z, radius)
}

// OutputAll adds all the messages, or fails as [Sized3D.TryOutput] does and adds none. The slices have one length.
func (l *Sized3D[M]) OutputAll(msgs []M, x, y, z, radii []float32) error {
	return l.outputAll(msgs, radii, x, y, z)
}

// ReadNearby yields each message that comes within r of a position, with the squared distance of its centre. It panics,
// when the loop starts, where [Sized3D.TryReadNearby] fails.
func (l *Sized3D[M]) ReadNearby(x, y, z, r float32) iter.Seq2[*M, float32] {
	return l.touching(x, y, z, r)
}

// TryReadNearby is [Sized3D.ReadNearby], or fails as [Spatial3D.TryReadNearby] does.
func (l *Sized3D[M]) TryReadNearby(x, y, z, r float32) (iter.Seq2[*M, float32], error) {
	if err := l.checkRead(x, y, z, r); err != nil {
		return nil, err
	}
	return l.touching(x, y, z, r), nil
}

// Out returns a port for a rule that writes the list.
func (l *Sized3D[M]) Out() SizedOut3D[M] { return SizedOut3D[M]{sizedOut[M]{list: &l.sizedList}} }

// In returns a port for a rule that reads the list.
func (l *Sized3D[M]) In() SizedIn3D[M] { return SizedIn3D[M]{reader[*sizedList[M]]{&l.sizedList}} }

// LoadState is [Spatial3D.LoadState].
func (l *Sized3D[M]) LoadState(r io.Reader) error { return l.load(l, 3, r) }
