package layer

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/step"
)

// Value makes state of a variable, for [Simulation.Register]. T is made of numbers and bools, as an agent is.
func Value[T any](v *T) step.State { return value[T]{v} }

type value[T any] struct{ at *T }

func (v value[T]) SaveState(w io.Writer) error { return codec.WriteValue(w, *v.at) }

func (v value[T]) LoadState(r io.Reader) error {
	loaded, err := codec.ReadValue[T](r)
	if err == nil {
		*v.at = loaded
	}
	return err
}

// Slice makes state of a table of fixed length, for [Simulation.Register]. It loads in place, so rules may hold it.
// T is made of numbers and bools, as an agent is.
func Slice[T any](values []T) step.State { return table[T](values) }

type table[T any] []T

func (t table[T]) SaveState(w io.Writer) error { return codec.WriteSlice(w, t) }

func (t table[T]) LoadState(r io.Reader) error {
	loaded, err := codec.ReadSlice[T](r, len(t))
	if err != nil {
		return err
	}
	if len(loaded) != len(t) {
		return fmt.Errorf("%w: %d values for a table of %d", codec.ErrCorrupt, len(loaded), len(t))
	}
	copy(t, loaded)
	return nil
}
