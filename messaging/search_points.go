package messaging

import (
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/bulk"
	"github.com/shoal/shoal/internal/index"
)

// Points are positions, as columns of one length. In 2D, Z is empty. A point's row is its place in them.
type Points struct{ X, Y, Z []float32 }

// Points64 is [Points] in float64.
type Points64 struct{ X, Y, Z []float64 }

// Gather2D sets p to the positions of a slice of structs, or of anything else. It writes into the memory that p has.
func Gather2D[T any](p *Points, items []T, position func(*T) (x, y float32)) {
	gather2D((*bulk.Points[float32])(p), items, position)
}

// Gather3D is [Gather2D] with a z.
func Gather3D[T any](p *Points, items []T, position func(*T) (x, y, z float32)) {
	gather3D((*bulk.Points[float32])(p), items, position)
}

// Gather2D64 is [Gather2D] in float64.
func Gather2D64[T any](p *Points64, items []T, position func(*T) (x, y float64)) {
	gather2D((*bulk.Points[float64])(p), items, position)
}

// Gather3D64 is [Gather3D] in float64.
func Gather3D64[T any](p *Points64, items []T, position func(*T) (x, y, z float64)) {
	gather3D((*bulk.Points[float64])(p), items, position)
}

func gather2D[T any, F index.Float](p *bulk.Points[F], items []T, position func(*T) (x, y F)) {
	x, y, z := resized(p, len(items), 0)
	for i := range items {
		x[i], y[i] = position(&items[i])
	}
	p.X, p.Y, p.Z = x, y, z
}

func gather3D[T any, F index.Float](p *bulk.Points[F], items []T, position func(*T) (x, y, z F)) {
	x, y, z := resized(p, len(items), len(items))
	for i := range items {
		x[i], y[i], z[i] = position(&items[i])
	}
	p.X, p.Y, p.Z = x, y, z
}

// resized returns columns of n values, or depth for z. They share no memory, even if p's were cut from one array.
func resized[F index.Float](p *bulk.Points[F], n, depth int) (x, y, z []F) {
	x, y, z = buffer.Resize(p.X, n), buffer.Resize(p.Y, n), buffer.Resize(p.Z, depth)
	if shoalimpl.Overlap(y, x) {
		y = make([]F, n)
	}
	if shoalimpl.Overlap(z, x) || shoalimpl.Overlap(z, y) {
		z = make([]F, depth)
	}
	return x, y, z
}
