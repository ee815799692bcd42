package table

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// The keys of a comment line that state the box.
const (
	latticeKey = "lattice"
	pbcKey     = "pbc"
)

// Box is the box that a table states.
type Box struct {
	Sides [3]float64 // From XYZ's key Lattice or the column shoal_box. A side that is not stated is zero.
	Open  [3]bool    // The axes that do not wrap around, by the key pbc.
}

// Box returns the box that the table states, which is zero if it states none or the options ignore it. It fails unless
// the box's edges lie along the axes.
func (f *File) Box() (box Box, err error) {
	switch {
	case f.fieldsOnly():
	case IsXYZ(f.name):
		box, err = f.xyzBox()
	default:
		box, err = f.csvBox()
	}
	if err != nil {
		return Box{}, malformed{err}
	}
	return box, nil
}

// BoxName returns the key or the column in which a table of this format states its box, as --ignore takes it.
func (f *File) BoxName() string {
	if IsXYZ(f.name) {
		return "Lattice"
	}
	return boxColumn
}

func (f *File) xyzBox() (Box, error) {
	last, err := f.lastFrame()
	if err != nil {
		return Box{}, err
	}
	var box Box
	if lattice, ok := last.keys[latticeKey]; ok && !f.ignores(latticeKey) {
		box.Sides, err = parseLattice(lattice)
	}
	if pbc, ok := last.keys[pbcKey]; ok && err == nil && box.Sides != [3]float64{} && !f.ignores(pbcKey) {
		box.Open, err = parsePBC(pbc)
	}
	if err != nil {
		return Box{}, f.errorAt(last.body.number, "%w", err)
	}
	return box, nil
}

func (f *File) ignores(key string) bool {
	return slices.ContainsFunc(f.reading.Ignore, func(name string) bool { return strings.EqualFold(name, key) })
}

// statesBoxAs reports whether name is a key of the box, and the frame has it.
func (fr *frame) statesBoxAs(name string) bool {
	key := strings.ToLower(name)
	_, stated := fr.keys[key]
	return stated && (key == latticeKey || key == pbcKey)
}

var listMarks = strings.NewReplacer(",", " ", "[", " ", "]", " ", "{", " ", "}", " ")

func parseLattice(text string) (sides [3]float64, err error) {
	refuse := func(why string) error {
		return fmt.Errorf("the Lattice %.120q %s; to read the agents without it, give --ignore Lattice", text, why)
	}
	var edges [9]float64
	items := words(nil, listMarks.Replace(text))
	if len(items) != len(edges) {
		return sides, refuse("is not nine numbers")
	}
	for i, item := range items {
		if scalar.Parse(reflect.ValueOf(&edges[i]).Elem(), withoutFortranExponent(item)) != nil || math.IsNaN(edges[i]) || math.IsInf(edges[i], 0) {
			return sides, refuse("is not nine finite numbers")
		}
	}
	for axis := range sides {
		sides[axis] = edges[4*axis]
		for other := range sides {
			// A box that was made from lengths and right angles has rounding errors off its diagonal.
			if part := edges[3*axis+other]; other != axis && math.Abs(part) > 1e-9*sides[axis] || sides[axis] < 0 {
				return sides, refuse("has an edge that does not point along its axis, which no model's box has")
			}
		}
	}
	return sides, nil
}

func parsePBC(text string) (open [3]bool, err error) {
	items := words(nil, listMarks.Replace(text))
	if len(items) == 1 {
		items = slices.Repeat(items, len(open))
	}
	for axis := range open {
		var wraps bool
		if len(items) != len(open) || scalar.Parse(reflect.ValueOf(&wraps).Elem(), items[axis]) != nil {
			return open, fmt.Errorf("pbc is %.40q, and must be three of T and F; to pass it over, give --ignore pbc", text)
		}
		open[axis] = !wraps
	}
	return open, nil
}
