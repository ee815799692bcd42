package messaging

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/internal/bulk"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/precise"
)

// searchSettings start the state of a search. They are zero for the zero value, which a model may hold until it needs one.
type searchSettings[F index.Float] struct {
	Geometry  geometry[F]
	Automatic bool
}

func saveSearch[F index.Float](w io.Writer, settings searchSettings[F], at *[3][]F) error {
	if err := codec.WritePreamble(w, settings); err != nil {
		return err
	}
	return writeColumns(w, at[:settings.Geometry.Dims])
}

// loadSearch reads what saveSearch wrote, and replaces an engine.
func loadSearch[F index.Float, C, E any](
	r io.Reader, engine **E, config func(geometry[F]) (C, error), restore func(C, F, bool, bulk.Points[F]) (*E, error),
) error {
	// No search was ever saved without its settings, so those that stand in for them are invalid.
	settings, r, err := codec.ReadPreamble(r, searchSettings[F]{Automatic: true})
	if err != nil {
		return err
	}
	if settings == (searchSettings[F]{}) {
		*engine = nil
		return nil
	}
	c, err := config(settings.Geometry)
	if err != nil {
		return err
	}
	at, err := readColumns[F](r, int(settings.Geometry.Dims))
	if err != nil {
		return err
	}
	for row := range at[0] {
		if err := index.CheckPosition(index.PointAt(&at, row)); err != nil {
			return fmt.Errorf("%w: point %d: %w", codec.ErrCorrupt, row, err)
		}
	}
	restored, err := restore(c, settings.Geometry.Radius, settings.Automatic, bulk.Points[F]{X: at[0], Y: at[1], Z: at[2]})
	if err == nil {
		*engine = restored
	}
	return err
}

// SaveState implements [step.State]. The state is the search's radius, its box and the points of its last build.
func (s *Search) SaveState(w io.Writer) error {
	if s.engine == nil {
		return codec.WritePreamble(w, searchSettings[float32]{})
	}
	return s.engine.Inspect(func(ix *index.Index, automatic bool) error {
		return saveSearch(w, searchSettings[float32]{geometryOf(ix), automatic}, pointsByRow(ix))
	})
}

func pointsByRow(ix *index.Index) *[3][]float32 {
	var at [3][]float32
	for axis := range ix.Dims {
		at[axis] = make([]float32, ix.Len())
		countsort.Scatter(at[axis], ix.At[axis], ix.Order)
	}
	return &at
}

// LoadState implements [step.State]. The search then answers as the saved one did, and keeps its own Pool.
func (s *Search) LoadState(r io.Reader) error {
	return loadSearch(r, &s.engine, configOf, bulk.Restore)
}

// SaveState is [Search.SaveState].
func (s *Search64) SaveState(w io.Writer) error {
	if s.engine == nil {
		return codec.WritePreamble(w, searchSettings[float64]{})
	}
	return s.engine.Inspect(func(p *precise.Points, radius float64, automatic bool, at *[3][]float64) error {
		return saveSearch(w, searchSettings[float64]{geometryOf64(p, radius), automatic}, at)
	})
}

// LoadState is [Search.LoadState].
func (s *Search64) LoadState(r io.Reader) error {
	return loadSearch(r, &s.engine, config64Of, bulk.RestorePrecise)
}
