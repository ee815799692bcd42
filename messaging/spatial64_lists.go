package messaging

import (
	"io"
	"iter"
)

// Spatial2D64 is [Spatial2D] with float64 positions, such as map coordinates. What a query finds is decided in float64.
type Spatial2D64[M any] struct{ spatial64[M] }

// NewSpatial2D64 is [NewSpatial2D] in float64.
func NewSpatial2D64[M any](radius float64, options ...Option64) (*Spatial2D64[M], error) {
	l := new(Spatial2D64[M])
	if err := l.init(l, 2, radius, options); err != nil {
		return nil, err
	}
	return l, nil
}

// Output is [Spatial2D.Output].
func (l *Spatial2D64[M]) Output(msg M, x, y float64) { must(l.output(msg, x, y, 0)) }

// TryOutput is [Spatial2D.TryOutput].
func (l *Spatial2D64[M]) TryOutput(msg M, x, y float64) error { return l.output(msg, x, y, 0) }

// OutputAll is [Spatial2D.OutputAll].
func (l *Spatial2D64[M]) OutputAll(msgs []M, x, y []float64) error { return l.outputAll(msgs, x, y) }

// ReadNearby is [Spatial2D.ReadNearby]. If it panics, it does so when the loop starts.
func (l *Spatial2D64[M]) ReadNearby(x, y, r float64) iter.Seq2[*M, float64] {
	return l.nearby(x, y, 0, r)
}

// TryReadNearby is [Spatial2D.TryReadNearby].
func (l *Spatial2D64[M]) TryReadNearby(x, y, r float64) (iter.Seq2[*M, float64], error) {
	if err := l.checkRead(x, y, 0, r); err != nil {
		return nil, err
	}
	return l.nearby(x, y, 0, r), nil
}

// Out returns a port for a rule that writes the list.
func (l *Spatial2D64[M]) Out() Out2D64[M] { return Out2D64[M]{spatial64Out[M]{list: &l.spatial64}} }

// In returns a port for a rule that reads the list.
func (l *Spatial2D64[M]) In() In2D64[M] { return In2D64[M]{reader[*spatial64[M]]{&l.spatial64}} }

// LoadState is [Spatial2D.LoadState].
func (l *Spatial2D64[M]) LoadState(r io.Reader) error { return l.load(l, 2, r) }

// Spatial3D64 is [Spatial3D] with float64 positions, such as map coordinates. What a query finds is decided in float64.
type Spatial3D64[M any] struct{ spatial64[M] }

// NewSpatial3D64 is [NewSpatial3D] in float64.
func NewSpatial3D64[M any](radius float64, options ...Option64) (*Spatial3D64[M], error) {
	l := new(Spatial3D64[M])
	if err := l.init(l, 3, radius, options); err != nil {
		return nil, err
	}
	return l, nil
}

// Output is [Spatial3D.Output].
func (l *Spatial3D64[M]) Output(msg M, x, y, z float64) { must(l.output(msg, x, y, z)) }

// TryOutput is [Spatial3D.TryOutput].
func (l *Spatial3D64[M]) TryOutput(msg M, x, y, z float64) error { return l.output(msg, x, y, z) }

// OutputAll is [Spatial3D.OutputAll].
func (l *Spatial3D64[M]) OutputAll(msgs []M, x, y, z []float64) error {
	return l.outputAll(msgs, x, y, z)
}

// ReadNearby is [Spatial3D.ReadNearby]. If it panics, it does so when the loop starts.
func (l *Spatial3D64[M]) ReadNearby(x, y, z, r float64) iter.Seq2[*M, float64] {
	return l.nearby(x, y, z, r)
}

// TryReadNearby is [Spatial3D.TryReadNearby].
func (l *Spatial3D64[M]) TryReadNearby(x, y, z, r float64) (iter.Seq2[*M, float64], error) {
	if err := l.checkRead(x, y, z, r); err != nil {
		return nil, err
	}
	return l.nearby(x, y, z, r), nil
}

// Out returns a port for a rule that writes the list.
func (l *Spatial3D64[M]) Out() Out3D64[M] { return Out3D64[M]{spatial64Out[M]{list: &l.spatial64}} }

// In returns a port for a rule that reads the list.
func (l *Spatial3D64[M]) In() In3D64[M] { return In3D64[M]{reader[*spatial64[M]]{&l.spatial64}} }

// LoadState is [Spatial3D.LoadState].
func (l *Spatial3D64[M]) LoadState(r io.Reader) error { return l.load(l, 3, r) }
