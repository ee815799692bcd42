package messaging

import (
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
)

// Points are positions, as columns of one length. In 2D, Z is empty. A point's row is its place in them.
type Points struct{ X, Y, Z []float32 }

// Gather2D sets p to the positions of a slice of structs, or of anything else. It writes into the memory that p has.
func Gather2D[T any](p *Points, items []T, position func(*T) (x, y float32)) {
	x, y, z := p.resized(len(items), 0)
	for i := range items {
		x[i], y[i] = position(&items[i])
	}
	*p = Points{x, y, z}
}

// Gather3D is [Gather2D] with a z.
func Gather3D[T any](p *Points, items []T, position func(*T) (x, y, z float32)) {
	x, y, z := p.resized(len(items), len(items))
	for i := range items {
		x[i], y[i], z[i] = position(&items[i])
	}
	*p = Points{x, y, z}
}

// resized returns columns of n values, or depth for z. They share no memory, even if p's were cut from one array.
func (p *Points) resized(n, depth int) (x, y, z []float32) {
	x, y, z = buffer.Resize(p.X, n), buffer.Resize(p.Y, n), buffer.Resize(p.Z, depth)
	if shoalimpl.Overlap(y, x) {
		y = make([]float32, n)
	}
	if shoalimpl.Overlap(z, x) || shoalimpl.Overlap(z, y) {
		z = make([]float32, depth)
	}
	return x, y, z
}
