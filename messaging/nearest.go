package messaging

import (
	"fmt"
	"iter"
	"slices"
)

// ReadNearest yields the k nearest of the messages within r of a position, or all of them if they are fewer, with their squared
// distances. They come by distance, and then in the order of output. For no limit on the distance, pass [math.MaxFloat32].
// It panics, when the loop starts, where [Spatial2D.TryReadNearest] fails.
func (l *Spatial2D[M]) ReadNearest(x, y, r float32, k int) iter.Seq2[*M, float32] {
	return l.nearest(x, y, 0, r, k)
}

// TryReadNearest is [Spatial2D.ReadNearest], or fails as [Spatial2D.TryReadNearby] does, or with [ErrInvalidQuery] if k is negative.
func (l *Spatial2D[M]) TryReadNearest(x, y, r float32, k int) (iter.Seq2[*M, float32], error) {
	if err := l.checkNearest(x, y, 0, r, k); err != nil {
		return nil, err
	}
	return l.nearest(x, y, 0, r, k), nil
}

// ReadNearest is [Spatial2D.ReadNearest] with a z.
func (l *Spatial3D[M]) ReadNearest(x, y, z, r float32, k int) iter.Seq2[*M, float32] {
	return l.nearest(x, y, z, r, k)
}

// TryReadNearest is [Spatial2D.TryReadNearest] with a z.
func (l *Spatial3D[M]) TryReadNearest(x, y, z, r float32, k int) (iter.Seq2[*M, float32], error) {
	if err := l.checkNearest(x, y, z, r, k); err != nil {
		return nil, err
	}
	return l.nearest(x, y, z, r, k), nil
}

func (l *spatial[M]) checkNearest(x, y, z, r float32, k int) error {
	if k < 0 {
		return fmt.Errorf("%w: k is %d", ErrInvalidQuery, k)
	}
	return l.checkRead(x, y, z, r)
}

func (l *spatial[M]) nearest(x, y, z, r float32, k int) iter.Seq2[*M, float32] {
	return func(yield func(*M, float32) bool) {
		must(l.checkNearest(x, y, z, r, k))
		ix := &l.source.Index
		found, version := l.finders.Find(ix, x, y, z, r, k), ix.Version()
		for n, row := range found.Rows {
			if !yield(&l.msgs[row], found.D2[n]) {
				break
			}
			ix.CheckVersion(version)
		}
		l.finders.Put(found)
	}
}

// mostFromOne returns the most messages that have one sender.
func mostFromOne(senders []uint64) (most int32) {
	sorted, first := slices.Clone(senders), 0
	slices.Sort(sorted)
	for i, sender := range sorted {
		if sender != sorted[first] {
			first = i
		}
		if sender != nobody {
			most = max(most, int32(i-first+1))
		}
	}
	return most
}
