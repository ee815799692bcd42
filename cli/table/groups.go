package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// group is the rows that name one population in one spelling.
type group struct {
	name  string
	rows  []bookmark
	taker string // The population that has read them, if any.
	taken bool
}

// groups finds each population's rows, so that reading any number of populations takes two passes over the table.
type groups struct {
	column int // Of the populations' names.
	all    []*group
	alike  map[string][]*group // By the name in lower case.
}

// groupRows sorts the rows by a column, and shows each to see.
func (s *sheet) groupRows(column int, see func(cells []string)) (*groups, error) {
	g, byName := &groups{column: column, alike: map[string][]*group{}}, map[string]*group{}
	var rows *group
	for s.rewind(); ; {
		at := s.cursor().bookmark()
		cells, err := s.nextRow()
		if err != nil {
			return g, unlessEOF(err)
		}
		see(cells)
		name := cell(cells, column)
		if rows == nil || rows.name != name { // A population's rows mostly stand together.
			rows = byName[name]
		}
		if rows == nil {
			rows = &group{name: name}
			key := strings.ToLower(name)
			byName[name], g.all, g.alike[key] = rows, append(g.all, rows), append(g.alike[key], rows)
		}
		if rows.rows, err = grow(rows.rows, 1); err != nil {
			return nil, err
		}
		rows.rows = append(rows.rows, at)
	}
}

// take returns the rows of a population, in the table's order. With exactFirst, rows that spell its name exactly leave
// those in another letter case to other populations.
func (g *groups) take(population string, exactFirst, shared bool) (rows []bookmark, err error) {
	found := g.alike[strings.ToLower(population)]
	if i := slices.IndexFunc(found, func(g *group) bool { return g.name == population }); i >= 0 && exactFirst {
		found = found[i : i+1]
	}
	for _, group := range found {
		switch {
		case !group.taken || shared:
			if rows, err = grow(rows, len(group.rows)); err != nil {
				return nil, err
			}
			group.taken, group.taker, rows = true, population, append(rows, group.rows...)
		case group.name == population:
			return nil, fmt.Errorf("the rows of %.40q were read for the population %.40q already: give the two names that differ in more than letter case",
				population, group.taker)
		}
	}
	if len(found) > 1 {
		slices.SortFunc(rows, func(a, b bookmark) int { return cmp.Compare(b.left, a.left) })
	}
	return rows, nil
}

// stray returns the first group that no population has read, or nil.
func (g *groups) stray() *group {
	if i := slices.IndexFunc(g.all, func(g *group) bool { return !g.taken }); i >= 0 {
		return g.all[i]
	}
	return nil
}

// selection is the rows of one population: those at the bookmarks, or all.
type selection struct {
	rows []bookmark
	all  bool
}

// each calls visit for each of the rows.
func (s *sheet) each(selected selection, visit func(cells []string) error) error {
	s.rewind()
	for i := 0; selected.all || i < len(selected.rows); i++ {
		if !selected.all {
			*s.cursor() = s.first.from(selected.rows[i])
		}
		cells, err := s.nextRow()
		if err != nil {
			return unlessEOF(err)
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	return nil
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
