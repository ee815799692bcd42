package model

import (
	"fmt"
	"maps"
	"math"
	"reflect"
)

// presetTag marks the parameter that picks the values of those that are [Unset].
const presetTag = "preset"

// Overrider is a struct of parameters in which some can overrule others, as a side does a number of cells.
type Overrider interface {
	// Overridden returns the name of each parameter that a run would not follow, with the reason, such as "side is set".
	Overridden() map[string]string
}

// Idle returns the parameters that a run does not follow, each with the reason. They are those that a table leaves
// unused, which the caller names, and those that other parameters overrule.
func (p Params) Idle(unused ...string) map[string]string {
	idle := map[string]string{}
	self := reflect.New(p.values.Type()) // The method may have either kind of receiver.
	self.Elem().Set(p.values)
	if o, ok := reflect.TypeAssert[Overrider](self); ok && p.Check() == nil {
		maps.Copy(idle, o.Overridden())
	}
	for _, name := range unused {
		idle[name] = "a table gives the agents"
	}
	needsPreset := false
	for i, f := range p.fields {
		needsPreset = needsPreset || p.number(i) == Unset && idle[f.Name] == ""
	}
	for i, f := range p.fields {
		if _, isPreset := f.tag.Lookup(presetTag); isPreset && !needsPreset {
			idle[f.Name] = "every parameter that it fills in is given"
		}
		if f.tag.Get(boxTag) == boxDensity && p.sidesOverrule(p.number(i)) {
			idle[f.Name] = "the side of the box is given"
		}
	}
	return idle
}

// sidesOverrule reports whether the parameters set a box, and their agents do not fill it at that density.
func (p Params) sidesOverrule(density float64) bool {
	sides, agents := p.sides(), math.NaN()
	if i, err := p.Index(agentsParam); err == nil {
		agents = p.number(i)
	}
	return sides != [3]float64{} && !sameDensity(agents/volume(sides), density)
}

// CheckChosen fails with [ErrOverridden] if other parameters overrule one that the user chose, in a run without a table.
// [Model.New] does so itself.
func (m *Model) CheckChosen(params Params) error {
	if params.chosen == nil { // A checkpoint does not say what was chosen, and must open all the same.
		return nil
	}
	return overrides{model: m, asked: params}.checkIdle(params.Idle())
}

// checkIdle refuses a chosen parameter that is idle. A density is left to checkDensity, which knows the run's.
func (o overrides) checkIdle(idle map[string]string) error {
	for i, f := range o.asked.fields {
		if why, ok := idle[f.Name]; ok && o.isChosen(i) && f.tag.Get(boxTag) != boxDensity {
			return overridden{fmt.Errorf("%s, so the run cannot have %s=%s: leave that out", why, f.Name, o.asked.Text(i))}
		}
	}
	return nil
}

// Unused returns the parameters that the run's table leaves without effect. To find them it may build the model again.
func (r *Run) Unused() []string {
	if r.unused == nil {
		return nil
	}
	return r.unused()
}
