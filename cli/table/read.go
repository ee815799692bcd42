package table

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/cli/internal/spelling"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/memory"
)

// ErrMalformed matches every error that lies in a table's text.
var ErrMalformed = errors.New("malformed table")

type malformed struct{ error }

func (malformed) Is(target error) bool { return target == ErrMalformed }

// Reader deals one table out to the populations of one run, and remembers what none of them took.
type Reader struct {
	file     *File
	sheet    *sheet
	groups   *groups // Nil if the table holds a single population.
	failure  error   // Of a Read. What follows one could only mislead.
	finished bool
	anyCase  bool // It is known that no two populations differ only in letter case.

	populations []population
	rows        int
	lastIDs     []uint64
	idRange     idRange
	hasIDs      bool
	boxCells    *boxCells
	extent      [3]interval
	given       map[string]bool // By a field's key: whether each population that has the field got it.
	absent      []string        // The fields that some population did not get.
	notes       []string
}

// population is what one call of [Read] took from the table.
type population struct {
	name     string
	rows     selection
	columns  map[int]bool
	unplaced []string // The fields of its position, if it has agents and the table gives them none.
}

// NewReader returns a reader for one run. Call [Read] for each population, and then [Reader.Finish].
func (f *File) NewReader() *Reader { return &Reader{file: f, given: map[string]bool{}} }

// Again returns a reader with which the same calls get further than with this one, or nil. A table with ids that has
// rows of both "sheep" and "Sheep" may be meant for two populations, and only the last [Read] shows that it is not.
func (r *Reader) Again() *Reader {
	if r.failure == nil || !r.finished || r.groups == nil || r.anyCase {
		return nil
	}
	names := map[string]bool{}
	for _, p := range r.populations {
		names[strings.ToLower(p.name)] = true
	}
	if stray := r.groups.stray(); stray == nil || !names[strings.ToLower(stray.name)] || len(names) < len(r.populations) {
		return nil
	}
	again := r.file.NewReader()
	again.anyCase = true
	return again
}

var errNoFile = errors.New("table: a Reader must come from File.NewReader")

// usable fails for a reader that has no table, or whose table has been refused.
func (r *Reader) usable() error {
	if r == nil || r.file == nil || r.file.body == nil {
		return errNoFile
	}
	return r.failure
}

// Read returns the agents of one population, in the table's order. A field that has no column is as in blank. A table
// without a column "population" holds a single population, whatever its name.
func Read[A any](r *Reader, population string, blank A) ([]A, error) {
	if err := r.usable(); err != nil {
		return nil, err
	}
	if r.finished {
		return nil, fmt.Errorf("%s: the %s were asked for after Finish", r.file.name, population)
	}
	agent := &blank
	names, fields, err := fieldsOf(agent, r.file)
	if err != nil {
		r.failure = err
		return nil, err
	}
	var all []A
	add := func() (err error) {
		if len(all) == cap(all) {
			if all, err = grow(all, 1); err != nil {
				return err
			}
		}
		all = append(all, *agent)
		return nil
	}
	if r.failure = r.read(population, names, fields, add); r.failure == nil {
		return all, nil
	}
	if errors.Is(r.failure, memory.ErrExhausted) {
		r.failure = fmt.Errorf("%s: %w", r.file.name, r.failure)
	} else {
		r.failure = malformed{r.failure}
	}
	return nil, r.failure
}

// fieldsOf returns the names of an agent's fields, and values that set them.
func fieldsOf[A any](agent *A, f *File) (names []string, fields []reflect.Value, err error) {
	leaves, err := layout.Leaves(reflect.TypeFor[A]())
	for _, leaf := range leaves {
		if f.fieldsOnly() {
			leaf.Name = strings.ToLower(leaf.Name)
		}
		names = append(names, leaf.Name)
		fields = append(fields, reflect.NewAt(leaf.Type, unsafe.Add(unsafe.Pointer(agent), leaf.Offset)).Elem())
	}
	return FieldNames(names), fields, err
}

// read sets the fields from each of the population's rows, and calls add after each.
func (r *Reader) read(name string, names []string, fields []reflect.Value, add func() error) (err error) {
	if r.sheet == nil {
		if r.sheet, err = r.file.open(names); err != nil {
			return err
		}
		r.boxCells = r.sheet.newBoxCells()
	}
	m, err := r.sheet.match(names)
	if err != nil {
		return err
	}
	r.noteFields(m)
	ids := idCells{column: m.reserved(idColumn)}
	p := population{name: name, columns: m.taken}
	if p.rows, err = r.selectRows(name, m, ids.column); err != nil {
		return err
	}
	parser, count := newRowParser(m, fields), 0
	err = r.sheet.each(p.rows, func(cells []string) (err error) {
		if ids.column != none {
			if len(ids.ids) == cap(ids.ids) {
				if ids.ids, err = grow(ids.ids, 1); err != nil {
					return err
				}
			}
			r.idRange.given = max(r.idRange.given, ids.add(r.sheet, cells))
		}
		if err := parser.set(cells, &r.idRange, &r.extent); err != nil {
			return err
		}
		if err := r.boxCells.add(cells); err != nil {
			return err
		}
		count++
		return add()
	})
	if err != nil {
		return err
	}
	if err := parser.decimal.check(); err != nil {
		return err
	}
	if p.rows.all {
		r.rows = count
	}
	r.noteChoices(parser)
	if err := r.keepIDs(name, m, ids); err != nil {
		return err
	}
	missing, partly := m.unplaced()
	if count > 0 && !r.file.fieldsOnly() {
		p.unplaced = missing
	}
	r.populations = append(r.populations, p)
	if len(p.unplaced) > 0 && (partly || r.groups == nil) { // Other populations may yet take the columns that are left.
		return r.checkPosition(p, partly)
	}
	return nil
}

// selectRows finds a population's rows. The first call sorts all rows by population, if the table names any.
func (r *Reader) selectRows(name string, m *match, idColumn int) (selected selection, err error) {
	if column := m.reserved(populationColumn); len(r.populations) == 0 && column != none {
		r.groups, err = r.sheet.groupRows(column, func(cells []string) {
			if r.rows++; idColumn != none {
				if id, ok := parseID(cell(cells, idColumn)); ok {
					r.idRange.given = max(r.idRange.given, id)
				}
			}
		})
		if err != nil {
			return selected, err
		}
	}
	switch {
	case r.groups != nil:
		m.claim(r.groups.column)
		// A table with ids is likely one of ours, where a name's letter case is no slip.
		if selected.rows, err = r.groups.take(name, idColumn != none && !r.anyCase, r.file.fieldsOnly()); err != nil {
			err = fmt.Errorf("%s: %w", r.file.name, err)
		}
		return selected, err
	case len(r.populations) > 0:
		return selected, r.file.errorAt(r.sheet.headerLine,
			"the model has several populations, so the table needs a column %q that holds names such as %s and %s; "+
				"if another column holds them, say so with --column NAME=%[1]s", populationColumn, r.populations[0].name, name)
	}
	return selection{all: true}, nil
}

func (r *Reader) noteFields(m *match) {
	synonyms := m.synonyms()
	for i, field := range m.fields {
		for _, name := range []string{field, synonyms[i]} {
			key, found := spelling.Key(name), m.sources[i] != none
			soFar, seen := r.given[key]
			if name == field && !found && (soFar || !seen) {
				r.absent = append(r.absent, field)
			}
			if name != "" {
				r.given[key] = found && (soFar || !seen)
			}
		}
	}
}

// noteChoices tells what a population made of columns that are not simply its fields.
func (r *Reader) noteChoices(p *rowParser) {
	for _, note := range p.notes {
		r.note(note)
	}
	if p.masses != none && !p.columns[p.masses].used {
		p.columns[p.masses].used = true
		r.note("the masses turn the momenta into velocities, and the model makes no other use of them")
	}
}

// note keeps one of each note, and only the first few, since many populations may have the like to say.
func (r *Reader) note(text string) {
	const most = 4
	if text = r.file.name + ": " + text; len(r.notes) < most && !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}
