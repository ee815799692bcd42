package messaging

import (
	"io"

	"github.com/shoal/shoal/internal/bulk"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/parallel"
)

// SizedSearch is a [Search] of points that each have a radius. An asker finds those that it touches, as a reader of a
// [Sized2D] list does. To find what touches each point, ask [WithinEach] of the same radii.
type SizedSearch struct {
	// Pool has the workers that share each call. If it is nil, all runs on the caller's goroutine.
	Pool *parallel.Pool

	engine *bulk.Sized
}

// NewSizedSearch2D returns a search of the plane that holds no points yet. Its arguments are those of [NewSized2D].
func NewSizedSearch2D(radius float32, options ...Option) (*SizedSearch, error) {
	return newSizedSearch(2, radius, options)
}

// NewSizedSearch3D is [NewSizedSearch2D] with a z.
func NewSizedSearch3D(radius float32, options ...Option) (*SizedSearch, error) {
	return newSizedSearch(3, radius, options)
}

func newSizedSearch(dims int, radius float32, options []Option) (*SizedSearch, error) {
	c, err := newConfig(dims, options)
	if err != nil {
		return nil, err
	}
	engine, err := bulk.NewSized(c, usualRadius(radius))
	if err != nil {
		return nil, err
	}
	return &SizedSearch{engine: engine}, nil
}

// Build is [Search.Build], with a radius for each point. It fails with [ErrInvalidRadius] for one that is negative or not finite.
func (s *SizedSearch) Build(p Points, radii []float32) error {
	return s.engine.Build(bulk.Points[float32](p), radii, s.Pool)
}

// Len returns the number of points.
func (s *SizedSearch) Len() int { return s.engine.Search().Len() }

// Counts is [Search.Counts].
func (s *SizedSearch) Counts(counts []int32, q Query) ([]int32, error) {
	return s.engine.Search().Counts(counts, &q.query, s.Pool)
}

// Neighbours is [Search.Neighbours]. Distances are between centres.
func (s *SizedSearch) Neighbours(lists *Neighbours, q Query) error {
	return s.engine.Search().Neighbours((*bulk.Lists[float32])(lists), &q.query, s.Pool)
}

// Pairs is [Search.Pairs], for the points whose edges are at most a gap apart: those of which I, asking with the sum of its
// radius and the gap, finds J.
func (s *SizedSearch) Pairs(gap float32, yield func(Pairs) bool) error {
	return s.engine.Pairs(gap, func(found bulk.Pairs[float32]) bool { return yield(Pairs(found)) })
}

// SaveState is [Search.SaveState].
func (s *SizedSearch) SaveState(w io.Writer) error {
	if s.engine == nil {
		return codec.WritePreamble(w, searchSettings[float32]{})
	}
	return s.engine.Inspect(func(ix *index.Index, usual float32, radii []float32) error {
		g := geometryOf(ix)
		g.Radius = usual
		if err := saveSearch(w, searchSettings[float32]{Geometry: g}, pointsByRow(ix)); err != nil {
			return err
		}
		return codec.WriteSlice(w, radii)
	})
}

// LoadState is [Search.LoadState].
func (s *SizedSearch) LoadState(r io.Reader) error {
	return loadSearch(r, &s.engine, configOf, func(c index.Config, usual float32, _ bool, p bulk.Points[float32]) (*bulk.Sized, error) {
		radii, err := readRadii(r, len(p.X))
		if err != nil {
			return nil, err
		}
		engine, err := bulk.NewSized(c, usual)
		if err != nil {
			return nil, err
		}
		return engine, engine.Build(p, radii, nil)
	})
}
