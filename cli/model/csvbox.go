package model

import (
	"slices"
	"strconv"

	"github.com/shoal/shoal/cli/table"
)

// boxIsDefault reports whether the default parameters are sure to give the run's box to a table of its agents. Any
// parameter may bear on a box that the tags do not fix.
func (r *Run) boxIsDefault() bool {
	if r.box() == r.defaults.sides() {
		return true
	}
	i := slices.IndexFunc(r.built.fields, func(f Field) bool { return f.tag.Get(boxTag) == boxDensity })
	if i < 0 {
		return r.built.isDefault(r.defaults)
	}
	return r.built.sides() == [3]float64{} && r.built.Text(i) == r.defaults.Text(i) && r.Params.Map()[agentsParam] == strconv.Itoa(r.Agents())
}

func (p Params) isDefault(defaults Params) bool { return p.values.Equal(defaults.values) }

// Overrule returns the table without the box that it states, if it is CSV and the user has chosen a box too. The choice is
// then among the table's options, so a checkpoint or a sweep keeps it.
func (p Params) Overrule(in *table.File) *table.File {
	isChosenBox := func(f Field) bool { return f.tag.Get(boxTag) != "" && slices.Contains(p.chosen, f.Name) }
	if table.IsXYZ(in.Name()) || !slices.ContainsFunc(p.fields, isChosenBox) {
		return in
	}
	if box, err := in.Box(); err == nil && box == (table.Box{}) {
		return in
	}
	options := in.Options()
	options.Ignore = append(options.Ignore, in.BoxName())
	return in.With(options)
}

// yields reports whether a box that CSV states gives way to the run's. It does where the model has none, and where no tag
// says which parameters give the box, so that any which the user has changed may be a choice of it.
func (o overrides) yields(r *Run) bool {
	isTagged := slices.ContainsFunc(o.asked.fields, func(f Field) bool { return f.tag.Get(boxTag) != "" })
	return !table.IsXYZ(o.in.Name()) && !isTagged && (r.box() == [3]float64{} || !o.asked.isDefault(o.model.Defaults))
}
