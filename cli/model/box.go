package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/scalar"
	"github.com/shoal/shoal/cli/table"
)

// The tag `box` lists the axes along which a parameter is the side of the box, or says that it is the density from which
// the box follows when no side is set.
const (
	boxTag     = "box"
	boxDensity = "density"
)

var axes = []string{"x", "y", "z"}

func (f Field) boxAxes() (listed []int) {
	for name := range strings.FieldsSeq(f.tag.Get(boxTag)) {
		if axis := slices.Index(axes, name); axis >= 0 {
			listed = append(listed, axis)
		}
	}
	return listed
}

func (f Field) checkBoxTag() error {
	if tag := f.tag.Get(boxTag); tag != boxDensity && len(f.boxAxes()) != len(strings.Fields(tag)) {
		return fmt.Errorf("parameter %s has the tag box:%q, which must list axes, as in \"x y\", or be %q", f.Name, tag, boxDensity)
	}
	return nil
}

// number returns parameter i, or NaN if it is no number.
func (p Params) number(i int) float64 {
	if v := p.values.Field(i); v.CanFloat() || p.isWhole(i) {
		return scalar.Float(v)
	}
	return math.NaN()
}

func (p Params) isWhole(i int) bool { return p.values.Field(i).CanInt() || p.values.Field(i).CanUint() }

// box returns the sides of the run's box, from its picture or else its parameters. A side that it lacks is zero.
func (r *Run) box() [3]float64 {
	sides := [3]float64{r.Picture.Width, r.Picture.Height, r.Picture.Depth}
	if sides != [3]float64{} {
		return sides
	}
	return r.Params.sides()
}

// sides returns the sides that the parameters set. The others are zero.
func (p Params) sides() (sides [3]float64) {
	for i, f := range p.fields {
		for _, axis := range f.boxAxes() {
			if side := p.number(i); side > 0 {
				sides[axis] = side
			}
		}
	}
	return sides
}

// density returns the agents in a unit of the box's volume.
func (r *Run) density() float64 { return float64(r.Agents()) / volume(r.box()) }

func volume(sides [3]float64) float64 {
	product := 1.0
	for _, side := range sides {
		if side > 0 {
			product *= side
		}
	}
	return product
}

// sameDensity allows that a volume has three times the error of a side, and that a density is often typed with four digits.
func sameDensity(a, b float64) bool { return math.Abs(a/b-1) <= 1e-4 }

func (o overrides) withoutBox() string {
	return "to read the agents without it, give --ignore " + o.in.BoxName()
}

func (o overrides) errBox(box table.Box, format string, args ...any) error {
	return fmt.Errorf("%s: its %s is %s, %s", o.in.Name(), o.in.BoxName(), sidesText(box.Sides), fmt.Sprintf(format, args...))
}

// errImpossibleBox is the error of a box that no choice of parameters gives the model.
func (o overrides) errImpossibleBox(box table.Box, why string) error {
	return unsuitable{o.errBox(box, "%s; %s", why, o.withoutBox())}
}

// unsuitable is the error of a table that is well formed, but not for this model.
type unsuitable struct{ error }

func (unsuitable) Is(target error) bool { return target == table.ErrMalformed }

func sidesText(sides [3]float64) string {
	if slices.Min(sides[:]) == slices.Max(sides[:]) {
		return strconv.FormatFloat(sides[0], 'g', 7, 64) + " along each side"
	}
	texts := make([]string, 0, len(sides))
	for axis, side := range sides {
		if side > 0 || axis < 2 {
			texts = append(texts, strconv.FormatFloat(side, 'g', 7, 64))
		}
	}
	return strings.Join(texts, " by ")
}

// adoptBox returns the parameters with the sides that the table states.
func (o overrides) adoptBox(box table.Box) (params Params, err error) {
	params = o.asked
	for i, f := range params.fields {
		along := f.boxAxes()
		if len(along) == 0 || box.Sides == [3]float64{} {
			continue
		}
		side := box.Sides[along[0]]
		if side == 0 || slices.ContainsFunc(along, func(axis int) bool { return !table.SameLength(box.Sides[axis], side) }) {
			return params, o.errImpossibleBox(box, fmt.Sprintf("but the model's box has one length, the parameter %s, along %s", f.Name, strings.Join(strings.Fields(f.tag.Get(boxTag)), ", ")))
		}
		// A side of 0 or less leaves the choice to the model.
		if o.isChosen(i) && o.asked.number(i) > 0 && !table.SameLength(o.asked.number(i), side) {
			return params, overridden{o.errBox(box, "but the parameter %s is %s: leave that out, or, %s", f.Name, o.asked.Text(i), o.withoutBox())}
		}
		if params, err = params.With(f.Name, string(scalar.AppendFloat(nil, side, 64))); err == nil {
			err = f.check(params.values.Field(i))
		}
		if err != nil {
			return params, o.errImpossibleBox(box, fmt.Sprintf("which the model cannot have (%v)", err))
		}
	}
	return params, nil
}

// checkBox holds the box that the model has made against the table and the chosen density.
func (o overrides) checkBox(r *Run, stated table.Box) error {
	if stated.Sides == [3]float64{} {
		if err := o.checkDensity(r); err != nil {
			return err
		}
		return o.checkSpread(r)
	}
	err := o.checkStated(r, stated)
	if err != nil && o.yields(r) {
		r.Notes = append(r.Notes, o.errBox(stated, "which is not the box of this run").Error())
		return nil
	}
	return err
}

func (o overrides) checkStated(r *Run, stated table.Box) error {
	sides := r.box()
	if sides == [3]float64{} {
		if stated.Open != [3]bool{true, true, true} {
			return o.errImpossibleBox(stated, "but the model has no box that it could set")
		}
		return nil // A box that wraps nowhere does not bear on agents in open space.
	}
	for axis, side := range sides {
		switch {
		case side == 0:
		case !table.SameLength(side, stated.Sides[axis]):
			return unsuitable{o.errBox(stated, "but the model's box is %s: set the parameters that give the box, or, %s", sidesText(sides), o.withoutBox())}
		case r.Picture.Periodic && stated.Open[axis]:
			return unsuitable{fmt.Errorf("%s: its pbc says that the box does not wrap around along %s, but the model's does; "+
				"to read it all the same, give --ignore pbc", o.in.Name(), axes[axis])}
		}
	}
	return o.checkDensity(r)
}

// checkDensity refuses a chosen density that a side, from the table or from the parameters, has overruled.
func (o overrides) checkDensity(r *Run) error {
	if o.in == nil && !o.hasChosenSide() {
		return nil
	}
	sides, density := r.box(), r.density()
	for i, f := range o.asked.fields {
		if f.tag.Get(boxTag) == boxDensity && o.isChosen(i) && sides[0] > 0 && !sameDensity(density, o.asked.number(i)) {
			return overridden{fmt.Errorf("%d agents are in a box of %s, so their density is %.6g, but the parameter %s is %s: leave that out",
				r.Agents(), sidesText(sides), density, f.Name, o.asked.Text(i))}
		}
	}
	return nil
}

func (o overrides) hasChosenSide() bool {
	for i, f := range o.asked.fields {
		if len(f.boxAxes()) > 0 && o.isChosen(i) && o.asked.number(i) > 0 {
			return true
		}
	}
	return false
}

// checkSpread refuses a table that states no box and does not fit in the default one. Wrapping would put its agents on
// top of each other.
func (o overrides) checkSpread(r *Run) error {
	var side string
	for i, f := range o.asked.fields {
		if f.tag.Get(boxTag) != "" && o.isChosen(i) {
			return nil
		}
		if side == "" && len(f.boxAxes()) > 0 {
			side = f.Name
		}
	}
	if o.asked.chosen == nil || side == "" { // On a resume, the user's choice of the default is not known.
		return nil
	}
	for axis, length := range r.box() {
		if spread := r.table.Spread()[axis]; length > 0 && spread > length {
			return unsuitable{fmt.Errorf("%s states no box, and its agents are spread over %.6g along %s, more than the model's box of %.6g: "+
				"say which box is meant with --set %s=LENGTH", o.in.Name(), spread, axes[axis], length, side)}
		}
	}
	return nil
}
