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

// agentsParam is the parameter that says how many agents a generated start has.
const agentsParam = "agents"

// loading is what the calls of [Populate] in one constructor share, while they read a table.
type loading struct {
	counts []int // How many agents each would have generated.

	populations []numbered
	nextID      uint64

	agents     string // The text of the parameter agents, if the model has one.
	tableSize  int    // Not 0 if the model must be built again, with so many agents.
	askedGiven bool   // Whether the constructor treats a table differently from a generated start.
	heaped     string // A population that was left on one spot.
}

// numbered is a population, of any type.
type numbered interface {
	NextID() uint64
	SkipIDs(next uint64) error
}

// skipIDs keeps the newborns of p, and of the populations before it, from taking an id below next. A field may hold the
// id of a dead agent of any population.
func (l *loading) skipIDs(p numbered, next uint64) error {
	l.populations = append(l.populations, p)
	affected := l.populations[len(l.populations)-1:]
	if next > l.nextID {
		affected, l.nextID = l.populations, next
	}
	for _, p := range affected {
		if next > p.NextID() {
			if err := p.SkipIDs(next); err != nil {
				return err
			}
		}
	}
	return nil
}

var errResize = errors.New("the model must be built again, for as many agents as the table has")

// checkSize stops a constructor that is about to place a table's agents as it would place another number of them. Where
// they go may depend on that number, as the sites of a lattice do.
func (l *loading) checkSize(rows int) error {
	if l.agents == "" || l.agents == strconv.Itoa(rows) {
		return nil
	}
	l.tableSize = rows
	return errResize
}

func (m *Model) newFromTable(asked Params, in *table.File, opts []layer.Option) (*Run, error) {
	if in.Reading() == "" { // Such a table gives fields alone.
		return m.newRun(asked, Start{Table: in.NewReader()}, opts)
	}
	o := overrides{model: m, asked: asked, in: in}
	if err := o.checkTags(nil); err != nil {
		return nil, err
	}
	box, err := in.Box()
	if err != nil {
		return nil, err
	}
	params, err := o.adoptBox(box)
	if err != nil {
		return nil, err
	}
	r, l, err := m.load(params, in, opts)
	if l.tableSize > 0 {
		if params, err = params.With(agentsParam, strconv.Itoa(l.tableSize)); err != nil {
			return nil, err
		}
		r, l, err = m.load(params, in, opts)
	}
	switch {
	case err != nil:
		return nil, err
	case l.heaped != "" && l.askedGiven:
		return nil, unsuitable{fmt.Errorf("%s has no positions, and the model does not place the %s of a table: give it positions", in.Name(), l.heaped)}
	}
	for _, check := range []func() error{
		func() error { return o.checkTags(r.table) },
		func() error { return o.checkCounts(params, l.counts, opts) },
		func() error { return o.checkBox(r, box) },
	} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	r.Params = r.asTheTableSays(box)
	if err := o.checkIdle(r.Params.Idle(o.unusedByTags(r.table)...)); err != nil {
		return nil, err
	}
	r.unused = func() []string {
		names := o.unusedByTags(r.table)
		for i, f := range params.fields {
			if o.isCount(i, params, l.counts, opts) {
				names = append(names, f.Name)
			}
		}
		return slices.DeleteFunc(names, func(name string) bool { return spelling.Key(name) == agentsParam }) // It is the table's number.
	}
	return r, nil
}

// asTheTableSays returns the run's parameters with the table's number of agents, and with their density if the table
// states the box. Results are labelled with these.
func (r *Run) asTheTableSays(box table.Box) Params {
	params := r.Params
	for _, f := range params.fields {
		var value string
		switch {
		case spelling.Key(f.Name) == agentsParam && f.unless() == unlessTable:
			value = strconv.Itoa(r.table.Len())
		case f.tag.Get(boxTag) == boxDensity && box.Sides != [3]float64{}:
			value = strconv.FormatFloat(r.density(), 'g', 6, 64)
		default:
			continue
		}
		if said, err := params.With(f.Name, value); err == nil { // Otherwise its type cannot say it.
			params = said
		}
	}
	return params
}

func (m *Model) load(params Params, in *table.File, opts []layer.Option) (r *Run, l *loading, err error) {
	for reader := in.NewReader(); reader != nil; reader = reader.Again() {
		l = &loading{}
		if i, err := params.Index(agentsParam); err == nil && params.isWhole(i) {
			l.agents = params.Text(i)
		}
		r, err = m.newRun(params, Start{Table: reader, loading: l}, opts)
	}
	return r, l, err
}
