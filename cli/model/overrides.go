package model

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/shoal/shoal/cli/internal/spelling"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
)

// ErrOverridden matches the error of a parameter that a table or another parameter contradicts, or leaves without effect.
var ErrOverridden = errors.New("a parameter is overridden")

type overridden struct{ error }

func (overridden) Is(target error) bool { return target == ErrOverridden }

// The tag `unless` says when a parameter has no effect: with any table, with one that gives the field that it names, or never.
const (
	unlessTag   = "unless"
	unlessTable = "table"
	unlessNever = "never"
)

// unless returns the value of the tag, which for the parameter agents is "table" by default.
func (f Field) unless() string {
	unless := f.tag.Get(unlessTag)
	if unless == "" && spelling.Key(f.Name) == agentsParam {
		return unlessTable
	}
	return unless
}

// WithTable says in words what a table of agents does to a parameter, or returns "" if nothing.
func (f Field) WithTable() string {
	switch unless := f.unless(); {
	case len(f.boxAxes()) > 0:
		return "a box that --in states sets it"
	case unless == unlessTable:
		return "not with --in"
	case unless != "" && unless != unlessNever:
		return "not if --in gives " + unless
	}
	return ""
}

// overrides holds the parameters that a caller chose against a table.
type overrides struct {
	model *Model
	asked Params
	in    *table.File // Nil for a generated start.
}

func (o overrides) isChosen(i int) bool {
	return slices.Contains(o.asked.chosen, o.asked.fields[i].Name) || o.asked.Text(i) != o.model.Defaults.Text(i)
}

// unusedByTags returns the parameters whose tag `unless` holds. Until the table has been read, that reader is nil.
func (o overrides) unusedByTags(read *table.Reader) (names []string) {
	for _, f := range o.asked.fields {
		unless := f.unless()
		if o.in != nil && unless != "" && unless != unlessNever && (unless == unlessTable || read.Has(unless)) {
			names = append(names, f.Name)
		}
	}
	return names
}

// checkTags refuses those of them that are chosen.
func (o overrides) checkTags(read *table.Reader) error {
	unused := o.unusedByTags(read)
	for i, f := range o.asked.fields {
		switch unless := f.unless(); {
		case !slices.Contains(unused, f.Name) || !o.isChosen(i):
		case unless == unlessTable:
			return o.errUnused(f)
		default:
			return overridden{fmt.Errorf("%s gives the field %s, so the parameter %s would have no effect: leave it out, or pass over that column with --ignore",
				o.in.Name(), unless, f.Name)}
		}
	}
	return nil
}

func (o overrides) errUnused(f Field) error {
	return overridden{fmt.Errorf("--in gives the agents, so the parameter %s would have no effect: leave out either it or %s", f.Name, o.in.Name())}
}

// checkCounts refuses a chosen parameter that is the number of agents of a population.
func (o overrides) checkCounts(params Params, counts []int, opts []layer.Option) error {
	for i, f := range params.fields {
		if o.isChosen(i) && o.isCount(i, params, counts, opts) {
			return o.errUnused(f)
		}
	}
	return nil
}

// isCount reports whether parameter i has no tag, and is the number of agents of a population. One that equals such a
// number may do so by chance, so the model is built with another value, to see whether the number follows.
func (o overrides) isCount(i int, params Params, counts []int, opts []layer.Option) bool {
	f := params.fields[i]
	count, err := strconv.Atoi(params.Text(i))
	if err != nil || !params.isWhole(i) || f.unless() != "" || len(f.boxAxes()) > 0 || !slices.Contains(counts, count) {
		return false
	}
	for _, other := range []int{count + 1, count - 1} {
		changed, err := params.With(f.Name, strconv.Itoa(other))
		if err != nil || changed.Check() != nil {
			continue
		}
		_, l, _ := o.model.load(changed, o.in, opts) // Only the counts matter, and a failure leaves those before it.
		for population, n := range l.counts[:min(len(l.counts), len(counts))] {
			if counts[population] == count && n == other {
				return true
			}
		}
		break
	}
	return false
}
