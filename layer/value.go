package layer

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/step"
)

// variable is state that is only a place in memory.
type variable interface {
	step.State
	region() reach.Region
}

// isNumbers reports whether a type is made of numbers and bools, as an agent is.
func isNumbers(t reflect.Type) bool {
	_, err := layout.Leaves(t)
	return err == nil
}

// Value makes state of a variable and of all that it leads to, for [Simulation.Register].
func Value[T any](v *T) step.State { return value[T]{v} }

type value[T any] struct{ at *T }

func (v value[T]) region() reach.Region { return reach.RegionOf(reflect.ValueOf(v.at)) }

func (v value[T]) SaveState(w io.Writer) error { return codec.WriteValue(w, *v.at) }

// LoadState also reads what a [Slice] wrote into a variable that is a slice, so that a model may change to [Value].
func (v value[T]) LoadState(r io.Reader) error {
	variable := reflect.ValueOf(v.at).Elem()
	if variable.Kind() == reflect.Slice {
		loaded, err := codec.ReadValues(r, variable.Type().Elem(), math.MaxInt)
		if err == nil && loaded.Len() == variable.Len() {
			reflect.Copy(variable, loaded)
		} else if err == nil {
			variable.Set(loaded)
		}
		return err
	}
	loaded, err := codec.ReadValue[T](r)
	if err == nil {
		*v.at = loaded
	}
	return err
}

// Slice makes state of the elements of a table, for [Simulation.Register]. It loads in place. For a variable that is
// given another slice as the model runs, be it by append or by a swap, use [Value].
func Slice[T any](values []T) step.State { return table[T](values) }

type table[T any] []T

func (t table[T]) region() reach.Region {
	return reach.Region{Type: reflect.TypeFor[T](), At: unsafe.Pointer(unsafe.SliceData(t)), N: len(t)}
}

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

func (table[T]) isTable() {}
