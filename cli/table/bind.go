package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

// none stands for a column that the table lacks.
const none = -1

// match is the choice of a column for each field of one population.
type match struct {
	*sheet
	fields   []string
	position [3]int       // The field of each axis, or none.
	sources  []int        // The column of each field, or none.
	masses   int          // The column that turns momenta into velocities, or none.
	taken    map[int]bool // The columns that the population reads.
	notes    []string     // What the user should know of the choice.
}

// match finds the columns of an agent's fields. The surer way of naming a field goes before the others, for all fields.
func (s *sheet) match(fields []string) (*match, error) {
	m := &match{sheet: s, fields: fields, sources: slices.Repeat([]int{none}, len(fields)), masses: none, taken: map[int]bool{}}
	m.position = m.indices(Position(fields))
	if s.frame != nil && m.position[0] == none {
		return nil, fmt.Errorf("%s: XYZ gives positions, but the agents have no field x", s.file.name)
	}
	isMapped := func(c column, _ string) bool { return c.mapped }
	isExact := func(c column, name string) bool { return c.name == name }
	isMappedExactly := func(c column, name string) bool { return c.mapped && c.name == name }
	isAlike := func(column, string) bool { return true }
	synonyms := m.synonyms()
	err := errors.Join(m.takeEach(fields, isMappedExactly), m.takeEach(fields, isMapped), m.takeEach(synonyms, isMapped))
	m.takeShared()
	if err == nil && s.frame != nil {
		m.takeCoordinates()
		if !s.file.fieldsOnly() {
			err = m.takeEach(propertyNames(fields), isExact)
		}
	}
	for _, way := range []struct {
		names []string
		suits func(column, string) bool
	}{{fields, isExact}, {fields, isAlike}, {synonyms, isExact}, {synonyms, isAlike}} {
		if err == nil {
			err = m.takeEach(way.names, way.suits)
		}
	}
	if err == nil && s.frame != nil {
		err = m.finishXYZ()
	}
	return m, err
}

func (m *match) indices(vector [3]string) (fields [3]int) {
	for axis, field := range vector {
		fields[axis] = slices.Index(m.fields, field)
	}
	return fields
}

// synonyms returns for each field its short name, as x for pos.x and vx for vel.x, or "".
func (m *match) synonyms() []string {
	names := make([]string, len(m.fields))
	speed := m.indices(velocity(m.fields))
	for axis, name := range axes {
		if field := m.position[axis]; field != none {
			names[field] = name
		}
		if field := speed[axis]; field != none && !m.file.fieldsOnly() {
			names[field] = "v" + name
		}
	}
	return names
}

// takeEach gives each field that has no column yet the one that is named like names[field], and suits.
func (m *match) takeEach(names []string, suits func(c column, name string) bool) error {
	takers := map[int]int{} // The field that took each column in this way.
	for field, name := range names {
		if name == "" || m.sources[field] != none {
			continue
		}
		for _, i := range m.byKey[spelling.Key(name)] {
			if !suits(m.columns[i], name) {
				continue
			}
			if other, tied := takers[i]; tied && !m.file.fieldsOnly() {
				return m.errorAt(m.headerLine, i, fmt.Errorf("it could be %s or %s: say which with --column %s",
					m.fields[other], m.fields[field], argument(m.columns[i].title+"="+m.fields[field])))
			}
			if m.taken[i] {
				continue
			}
			if first := m.sources[field]; first != none {
				return m.errorAt(m.headerLine, i, fmt.Errorf("column %d gives %s already: rename one of the two, or pass it over with --ignore",
					first+1, m.fields[field]))
			}
			m.take(field, i)
			takers[i] = field
		}
	}
	return nil
}

// takeShared reads a table that has every field in lower case, and so one column for fields such as R and r. Stored
// tables of that form hold the first of those fields there.
func (m *match) takeShared() {
	sharers := map[string][]int{}
	for field, name := range m.fields {
		title := strings.ToLower(name)
		if sharers[title] = append(sharers[title], field); len(m.byKey[spelling.Key(title)]) == 0 && !slices.Contains(m.position[:], field) {
			return
		}
	}
	for field, name := range m.fields {
		title := strings.ToLower(name)
		columns := m.byKey[spelling.Key(title)]
		if len(sharers[title]) < 2 || sharers[title][0] != field || len(columns) != 1 || m.sources[field] != none || m.file.fieldsOnly() {
			continue
		}
		if c := m.columns[columns[0]]; !c.mapped && (c.name == title || c.name == propertySpelling.Replace(title)) {
			m.take(field, columns[0])
			other := m.fields[sharers[title][1]]
			m.notes = append(m.notes, fmt.Sprintf("the column %.40q gives the field %s, and nothing gives %s: if it is meant for that, give --column %s",
				c.title, name, other, argument(c.title+"="+other)))
		}
	}
}

func (m *match) take(field, column int) {
	m.sources[field] = column
	m.claim(column)
	for _, rival := range m.byKey[spelling.Key(m.columns[column].name)] {
		m.columns[rival].rivalled = true
	}
}

func (m *match) claim(column int) { m.taken[column], m.columns[column].used = true, true }

func (m *match) takeCoordinates() {
	for _, i := range m.frame.vectors {
		if c := m.columns[i]; c.role == coordinate && !c.ignored {
			if field := m.position[c.axis]; field != none && m.sources[field] == none {
				m.take(field, i)
			}
		}
	}
}

// finishXYZ asks for a position, and takes velocities from momenta.
func (m *match) finishXYZ() error {
	if m.sources[m.position[0]] == none && !m.frame.hasPosition {
		return m.file.errorAt(m.headerLine, "the Properties have no pos:R:3: if another is the position, say so with --column NAME=pos")
	}
	if m.file.fieldsOnly() {
		return nil
	}
	speed := m.indices(velocity(m.fields))
	for _, i := range m.frame.vectors {
		c := m.columns[i]
		if c.role != momentum || c.ignored || m.taken[i] || speed[c.axis] == none {
			continue
		}
		if other := m.sources[speed[c.axis]]; other != none {
			return m.file.errorAt(m.headerLine, "both %.40q and %.40q give the velocity: pass over one of them with --ignore",
				m.columns[other].label(), c.label())
		}
		masses := slices.Concat(m.byKey["masses"], m.byKey["mass"])
		if len(masses) == 0 {
			return m.file.errorAt(m.headerLine, "the momenta give no velocities without masses: add those (in ASE, with set_masses), "+
				"or read the momenta as velocities with --column %s, or pass them over with --ignore %s", argument(c.label()+"=vel"), argument(c.label()))
		}
		m.masses = masses[0]
		m.take(speed[c.axis], i)
	}
	return nil
}

// reserved returns the column of ids or of populations, or none if the table has none that is not a field.
func (m *match) reserved(name string) int {
	if m.file.fieldsOnly() && name == idColumn {
		return none
	}
	name = m.reservedNames[name]
	found := none
	for _, i := range m.byKey[spelling.Key(name)] {
		if c := m.columns[i]; !m.taken[i] && (found == none || c.mapped || c.name == name && !m.columns[found].mapped) {
			found = i
		}
	}
	return found
}

// findReserved decides what the reserved columns are called in this table.
func (s *sheet) findReserved() {
	s.reservedNames = map[string]string{idColumn: idColumn, populationColumn: populationColumn}
	if s.file.fieldsOnly() {
		return
	}
	var names []string
	for _, c := range s.columns {
		if !c.ignored {
			names = append(names, c.name)
		}
	}
	for name := range s.reservedNames {
		if name != idColumn || s.frame == nil { // In XYZ it is the field that gives way, as id_.
			s.reservedNames[name] = strings.Repeat(reservedPrefix, max(prefixes(name, names), 0)) + name
		}
	}
}

// unplaced returns the fields of the position that have no column, and whether any has one.
func (m *match) unplaced() (fields []string, partly bool) {
	for _, field := range m.position {
		if field != none && m.sources[field] == none {
			fields = append(fields, m.fields[field])
		} else if field != none {
			partly = true
		}
	}
	return fields, partly
}
