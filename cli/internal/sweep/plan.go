// Package sweep runs a model over a grid of parameters and a range of seeds, into a folder that outlives any crash.
//
//   - Say what to run: [Plan].
//   - Claim a folder, or carry on in one: [Open].
//   - Run what is missing, or one [Shard] of it: [Folder.Run].
//   - Write results.csv: [Folder.Merge].
//   - Let runs be made in child processes, so that one which dies ends no other: [Serve].
package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
)

// MaxRuns is the most runs that a sweep may have.
const MaxRuns = 10_000_000

// Plan is a sweep: a run for each combination of the axes' values and each seed. Runs are numbered with the first axis
// changing slowest and the seed fastest.
type Plan struct {
	Model     *model.Model
	Params    model.Params // The values of the parameters that do not vary.
	Chosen    []string     // The names of those that the user set.
	Axes      []Axis
	FirstSeed uint64
	Seeds     int
	Steps     uint64
	Table     *table.File // The agents that every run starts from; nil for generated starts.

	fromTable map[string]string // The parameters that the table sets, such as the side of its box.
	unused    []string          // Those that it leaves without effect.
	adopted   bool              // Its folder has the first format, whose runs are made and labelled whatever is idle in them.
}

// Axis is a parameter that varies.
type Axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Vary adds an axis. Values must suit the parameter's type; one outside its range fails only its own runs.
func (p *Plan) Vary(name string, values []string) error {
	i, err := p.Params.Index(name)
	if err != nil {
		return err
	}
	axis := Axis{Name: p.Params.Fields()[i].Name}
	if p.varies(axis.Name) {
		return fmt.Errorf("parameter %s is varied twice", axis.Name)
	}
	for _, chosen := range p.Chosen {
		if j, err := p.Params.Index(chosen); err == nil && j == i {
			return fmt.Errorf("parameter %s is both set and varied: leave one out", axis.Name)
		}
	}
	seen := map[string]bool{}
	for _, value := range values {
		params, err := p.Params.With(name, value)
		if err != nil {
			return err
		}
		value = params.Text(i)
		if seen[value] {
			return fmt.Errorf("parameter %s takes the value %s twice", axis.Name, value)
		}
		seen[value], axis.Values = true, append(axis.Values, value)
	}
	p.Axes, p.Params = append(p.Axes, axis), p.Params.Chosen(name)
	return nil
}

func (p *Plan) varies(name string) bool {
	return slices.ContainsFunc(p.Axes, func(a Axis) bool { return a.Name == name })
}

// checkChosen refuses a sweep of so many runs if each has a chosen parameter that others overrule.
func (p *Plan) checkChosen(runs int) (first error) {
	for index := 0; index < runs; index += p.Seeds {
		params, _, err := p.run(index)
		if err == nil {
			err = p.Model.CheckChosen(params)
		}
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// Runs returns the number of runs, or fails if there are none or more than [MaxRuns].
func (p *Plan) Runs() (int, error) {
	runs := float64(p.Seeds)
	for _, axis := range p.Axes {
		runs *= float64(len(axis.Values))
	}
	switch {
	case runs < 1:
		return 0, errors.New("a sweep needs at least one seed, and a value for each parameter that varies")
	case runs > MaxRuns:
		return 0, fmt.Errorf("the sweep has %.0f runs, and the limit is %d", runs, MaxRuns)
	}
	return int(runs), nil
}

// run returns a run's parameters and seed.
func (p *Plan) run(index int) (params model.Params, seed uint64, err error) {
	params, seed = p.Params, p.FirstSeed+uint64(index%p.Seeds)
	for name, value := range p.varied(index) {
		if params, err = params.With(name, value); err != nil {
			break
		}
	}
	return params, seed, err
}

// varied yields the name of each axis, and its value in a run.
func (p *Plan) varied(index int) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		rest := index / p.Seeds
		for _, axis := range slices.Backward(p.Axes) {
			if !yield(axis.Name, axis.Values[rest%len(axis.Values)]) {
				return
			}
			rest /= len(axis.Values)
		}
	}
}

// fixed returns those of params that do not vary.
func (p *Plan) fixed(params model.Params) map[string]string {
	fixed := params.Map()
	for _, axis := range p.Axes {
		delete(fixed, axis.Name)
	}
	return fixed
}

// Shard is one of Count parts of a sweep: the runs whose number leaves the remainder Index.
type Shard struct{ Index, Count int }

// Whole is the shard that holds every run.
var Whole = Shard{0, 1}

// ParseShard reads "i/n", with i counted from 0.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(index)
	n, errCount := strconv.Atoi(count)
	if errIndex != nil || errCount != nil || i < 0 || i >= n || n > MaxRuns {
		return Shard{}, fmt.Errorf("shard %q is not i/n with i from 0 to n-1, and n at most %d", text, MaxRuns)
	}
	return Shard{i, n}, nil
}
