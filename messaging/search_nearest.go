package messaging

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/internal/routines"
)

// Nearest sets lists to the k nearest of the points that each asker finds, or to all of them if they are fewer. A list is
// ordered by squared distance, and then by row. It fails as [Search.Neighbours] does.
func (s *Search) Nearest(lists *Neighbours, k int, q Query) error {
	if k < 0 {
		return fmt.Errorf("%w: k is %d", ErrInvalidQuery, k)
	}
	p, err := s.prepare(q)
	if err != nil {
		return err
	}
	p.k, p.runs = min(k, s.Len()), resize(p.runs, p.askers.Len())
	if askers := int64(p.askers.Len()); askers*int64(p.k) > MaxNeighbours {
		// With no radius to stop them, lists are full but for a row left out.
		if !finite(q.radius*q.radius) && askers*int64(min(k, s.Len()-1)) > MaxNeighbours {
			return p.errTooMany()
		}
		if err := p.vet(); err != nil {
			return err
		}
	}
	if p.k > 0 {
		p.run((*finder).nearest)
	} else {
		clear(p.runs)
	}
	s.collation.run(lists, p)
	return nil
}

// nearest looks as far as sufficed for the tile before, and then further for each lane that finds fewer than k. Once it has
// k, no nearer point can lie outside, so the guess decides only the speed.
func (f *finder) nearest(waiting uint32) {
	t, p := &f.tile, &f.probes
	radii, sum := t.R, float32(0)
	look := func(lane int, r float32) {
		// A second look costs more than a slightly wider first one.
		if r*1.1 >= radii[lane] {
			r = radii[lane]
		}
		t.R[lane], p.Limit[lane] = r, r*r
	}
	for lane := range f.rows {
		look(lane, f.guess)
	}
	for waiting != 0 {
		lanes := f.gather(waiting, 0)
		f.near.Rows, f.near.D2 = f.near.Rows[:0], f.near.D2[:0]
		f.sift(routines.YieldDistances, lanes, &f.near)
		for at := 0; lanes != 0; lanes &= lanes - 1 {
			lane := lowest(lanes)
			count := int(p.Count[lane])
			rows, d2 := f.near.Rows[at:at+count], f.near.D2[at:at+count]
			at += count
			all := f.points.Len() - int(flag(p.Row[lane] >= 0))
			if count < min(f.k, all) && t.R[lane] < radii[lane] {
				look(lane, t.R[lane]*widening(count, f.k))
				continue
			}
			waiting &^= 1 << lane
			if f.stageLeast(lane, rows, d2); count >= f.k {
				sum += d2[f.k-1]
			} else {
				sum += p.Limit[lane]
			}
		}
	}
	f.learn(sum / float32(len(f.rows)))
}

// widening returns how much further to look, after finding too few.
func widening(found, k int) float32 {
	if 2*found > k {
		return 1.3
	}
	return 2
}

func (f *finder) stageLeast(lane int, rows []int32, d2 []float32) {
	n := min(f.k, len(rows))
	f.sorter.Least(n, rows, d2)
	f.stage.Rows = append(f.stage.Rows, rows[:n]...)
	if f.distances {
		f.stage.D2 = append(f.stage.D2, d2[:n]...)
	}
	f.runs[f.first+lane] = routines.Run{Source: f.worker, Start: int32(f.total), Length: int32(n)}
	f.total += int64(n)
}

// learn sets the next guess from a tile's mean squared distance to the k-th. The count within that distance varies by about
// its root, so a margin of a few roots makes second looks rare. The guess grows slowly, lest one stray tile spoil the next.
func (f *finder) learn(d2 float32) {
	margin := 1 + 2.5/float32(f.points.dims)/float32(math.Sqrt(float64(f.k)))
	f.guess = max(min(float32(math.Sqrt(float64(d2)))*margin, 1.5*f.guess, math.MaxFloat32), f.points.pitch/64)
}
