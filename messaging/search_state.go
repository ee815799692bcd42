package messaging

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/internal/bulk"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/index"
)

// searchSettings start the state of a search. They are zero for the zero value, which a model may hold until it needs one.
type searchSettings struct {
	Geometry  geometry
	Automatic bool
}

// SaveState implements [step.State]. The state is the search's radius, its box and the points of its last build.
func (s *Search) SaveState(w io.Writer) error {
	if s.engine == nil {
		return codec.WritePreamble(w, searchSettings{})
	}
	return s.engine.Inspect(func(ix *index.Index, automatic bool) error {
		if err := codec.WritePreamble(w, searchSettings{geometryOf(ix), automatic}); err != nil {
			return err
		}
		columns := make([][]float32, ix.Dims)
		for axis := range columns {
			columns[axis] = make([]float32, ix.Len())
			countsort.Scatter(columns[axis], ix.At[axis], ix.Order)
		}
		return writeColumns(w, columns)
	})
}

// LoadState implements [step.State]. The search then answers as the saved one did, and keeps its own Pool.
func (s *Search) LoadState(r io.Reader) error {
	// No search was ever saved without its settings, so those that stand in for them are invalid.
	settings, r, err := codec.ReadPreamble(r, searchSettings{Automatic: true})
	if err != nil {
		return err
	}
	if settings == (searchSettings{}) {
		s.engine = nil
		return nil
	}
	c, err := settings.Geometry.config()
	if err != nil {
		return err
	}
	at, err := readColumns(r, c.Dims)
	if err != nil {
		return err
	}
	for row := range at[0] {
		if err := index.CheckPosition(index.PointAt(&at, row)); err != nil {
			return fmt.Errorf("%w: point %d: %w", codec.ErrCorrupt, row, err)
		}
	}
	engine, err := bulk.Restore(c, settings.Geometry.Radius, settings.Automatic, bulk.Points{X: at[0], Y: at[1], Z: at[2]})
	if err == nil {
		s.engine = engine
	}
	return err
}
