package precise

import "github.com/shoal/shoal/internal/index"

// Query is a wrapped position, and the greatest squared distance that it accepts.
type Query struct {
	X, Y, Z float64
	Limit   float64
}

// SquaredDistance returns that from q to point i of the columns, which are wrapped.
func (p *Points) SquaredDistance(q *Query, at *[3][]float64, i int32, seam bool) float64 {
	dx, dy := p.Axes[0].Offset(q.X, at[0][i], seam), p.Axes[1].Offset(q.Y, at[1][i], seam)
	d2 := float64(dx*dx) + float64(dy*dy)
	if p.Dims == 3 {
		dz := p.Axes[2].Offset(q.Z, at[2][i], seam)
		d2 += float64(dz * dz)
	}
	return d2
}

// Refine keeps, in order, those of the sorted places that q accepts. It sets their squared distances, and returns their number.
func (p *Points) Refine(q *Query, seam bool, places []int32, d2 []float64) (n int) {
	for _, i := range places {
		if d := p.SquaredDistance(q, &p.Sorted, i, seam); d <= q.Limit {
			places[n], d2[n] = i, d
			n++
		}
	}
	return n
}

// Probe answers one query from plain Go, as an [index.Probe] does.
type Probe struct {
	index.Probe
	Exact [index.BatchSize]float64 // The squared distances of the hits.
	query Query
}

// Aim starts on a valid query.
func (b *Probe) Aim(p *Points, ix *index.Index, x, y, z, r float64) {
	x, y, z = p.Axes[0].Wrap(x), p.Axes[1].Wrap(y), p.Axes[2].Wrap(z)
	b.query = Query{x, y, z, r * r}
	u, v, w := p.Axes[0].Coarse(x), p.Axes[1].Coarse(y), p.Axes[2].Coarse(z)
	ix.Aim(&b.Cursor, u, v, w, p.Reach(u, v, w, r))
}

// Next finds the next batch of points within the radius, and returns its size, which may be zero.
func (b *Probe) Next(p *Points, ix *index.Index) int {
	return p.Refine(&b.query, b.Seam, b.Hits[:b.Probe.Next(ix)], b.Exact[:])
}
