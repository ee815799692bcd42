// Package model describes a model to the command line. It links none of the command line itself, so a model that is
// defined with it stays an ordinary library.
//
//   - Name a model's parameters, constructor and metrics: [Define].
//   - Fill a population from the user's table, or else from the seed: [Populate].
//   - Make a large slice, or fail for want of memory: [Make].
//   - Hold parameters to their tags: [Check].
//   - Have a parameter refused where others leave it without effect: [Overrider].
//   - Say how it is drawn: [Picture].
//   - Build a run of a model whose types are not known: [Model.Defaults], [Params.With], [Model.New].
package model

import (
	"fmt"
	"reflect"

	"github.com/shoal/shoal/layer"
)

// Model is a model as the command line knows it.
type Model struct {
	Name     string
	Summary  string // One line.
	Steps    uint64 // The default length of a run.
	Defaults Params
	Metrics  []Field

	build func(r *Run, params Params, start Start) error
}

// Define describes a model.
//
// P is a struct of numbers, bools and strings, with the tags `help`, `name`, and those of [Check]. The flag --agents
// sets its field Agents. build adds populations and layers to a simulation that has its seed and workers already, and
// must do the same whenever its arguments are the same: a resumed run calls it and then loads the state.
//
// M is a struct of numbers and bools. Metrics may be called before the first tick and after any, and changes nothing.
// W may also have a method Picture, which returns a [Picture].
//
// Define panics if P or M is of another form, or the defaults break their own tags.
func Define[P, M any, W interface{ Metrics() M }](
	name, summary string, steps uint64, defaults P, build func(sim *layer.Simulation, p P, start Start) (W, error),
) *Model {
	if err := Check(defaults); err != nil {
		panic(fmt.Errorf("model %s: %w", name, err))
	}
	params, _ := fieldsOf(reflect.TypeFor[P](), true)
	metrics, err := fieldsOf(reflect.TypeFor[M](), false)
	if err != nil {
		panic(fmt.Errorf("model %s: %w", name, err))
	}
	m := &Model{Name: name, Summary: summary, Steps: steps, Defaults: Params{fields: params, values: reflect.ValueOf(defaults)}, Metrics: metrics}
	m.build = func(r *Run, p Params, start Start) error {
		world, err := build(r.Simulation, p.values.Interface().(P), start)
		if err != nil {
			return err
		}
		r.Register("(world)", layer.Value(&world))
		if drawn, ok := any(world).(interface{ Picture() Picture }); ok {
			r.Picture = drawn.Picture()
		}
		latest, values := new(M), make([]Value, len(metrics))
		r.metrics = func() []Value {
			*latest = world.Metrics()
			for i := range values {
				values[i] = valueOf(reflect.ValueOf(latest).Elem().Field(i))
			}
			return values
		}
		return nil
	}
	return m
}
