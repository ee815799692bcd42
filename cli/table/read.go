package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/cli/internal/scalar"
	"github.com/shoal/shoal/cli/internal/spelling"
	"github.com/shoal/shoal/internal/layout"
)

// ErrMalformed matches every error that lies in a table's text.
var ErrMalformed = errors.New("malformed table")

type malformed struct{ error }

func (malformed) Is(target error) bool { return target == ErrMalformed }

// Reader deals one table out to the populations of one run, and remembers what none of them took.
type Reader struct {
	file        *File
	sheet       *sheet
	headerLine  int
	used        map[int]bool // The columns that some population has read.
	absent      []string     // The fields that no column gives.
	populations []string
	rows, taken int
}

// NewReader returns a reader for one run. Call [Read] for each population, and then [Reader.Finish].
func (f *File) NewReader() *Reader { return &Reader{file: f, used: map[int]bool{}} }

// binding ties a column to a field of the agent being read.
type binding struct {
	column   int
	field    reflect.Value
	position bool
}

// Read returns the agents of one population, in the table's order. A field that has no column is as in blank. A table
// without a column "population" holds a single population, whatever its name.
func Read[A any](r *Reader, population string, blank A) ([]A, error) {
	leaves, err := layout.Leaves(reflect.TypeFor[A]())
	if err != nil {
		return nil, err
	}
	agent := &blank
	names, fields := make([]string, len(leaves)), make([]reflect.Value, len(leaves))
	for i, leaf := range leaves {
		names[i] = FieldName(leaf.Name)
		fields[i] = reflect.NewAt(leaf.Type, unsafe.Add(unsafe.Pointer(agent), leaf.Offset)).Elem()
	}
	var all []A
	add := func() {
		if len(all) == cap(all) {
			all = slices.Grow(all, len(all)+1) // Doubling copies a third of what append's own growth would.
		}
		all = append(all, *agent)
	}
	if err := r.read(population, names, fields, add); err != nil {
		return nil, malformed{err}
	}
	return all, nil
}

// read sets the fields from each of the population's rows, and calls add after each.
func (r *Reader) read(population string, names []string, fields []reflect.Value, add func()) (err error) {
	if r.sheet, err = r.file.open(names); err != nil {
		return err
	}
	r.headerLine, r.populations, r.rows = r.sheet.line(), append(r.populations, population), 0
	bindings, err := r.bind(names, fields)
	if err != nil {
		return err
	}
	kind := r.populationColumn()
	if kind < 0 && len(r.populations) > 1 {
		return r.file.errorAt(r.headerLine, "the model has several populations, so the table needs a column %q that holds names such as %s",
			populationColumn, strings.Join(r.populations, " and "))
	}
	for {
		cells, err := r.nextRow()
		if errors.Is(err, io.EOF) {
			return r.sheet.decimal.settle()
		} else if err != nil {
			return err
		}
		r.rows++
		if kind >= 0 && !strings.EqualFold(cell(cells, kind), population) {
			continue
		}
		for _, b := range bindings {
			if err := r.set(b, cells); err != nil {
				return r.errorIn(b.column, err)
			}
		}
		r.taken++
		add()
	}
}

func (r *Reader) populationColumn() int {
	i := spelling.Index(populationColumn, r.sheet.header)
	if r.used[i] {
		return -1 // The agent has a field of that name.
	}
	return i
}

func (r *Reader) bind(names []string, fields []reflect.Value) ([]binding, error) {
	var bindings []binding
	position := Position(names)
	bare := [3]int{-1, -1, -1} // The fields that plain x, y and z stand for, since no column has their own name.
	for axis, field := range position {
		if spelling.Index(field, r.sheet.header) < 0 {
			bare[axis] = slices.Index(names, field)
		}
	}
	columns := make([]int, len(names)) // For each field, its column counted from 1.
	for column, title := range r.sheet.header {
		i := spelling.Index(withoutUnit(title), names)
		if axis := spelling.Index(withoutUnit(title), axes[:]); i < 0 && axis >= 0 {
			i = bare[axis]
		}
		if i < 0 {
			continue
		}
		if columns[i] > 0 {
			return nil, r.errorIn(column, fmt.Errorf("column %d gives %s already", columns[i], names[i]))
		}
		columns[i], r.used[column] = column+1, true
		bindings = append(bindings, binding{column, fields[i], slices.Contains(position[:], names[i])})
	}
	for i, name := range names {
		if columns[i] == 0 {
			r.absent = append(r.absent, name)
		}
	}
	return bindings, nil
}

// nextRow passes over comments, and refuses a row that runs past the header.
func (r *Reader) nextRow() ([]string, error) {
	for {
		cells, err := r.sheet.next()
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(cells[0], "# ") || cells[0] == "#" || len(cells) == 1 && strings.HasPrefix(cells[0], "#") && !isCellError(cells[0]) {
			continue
		}
		for column := len(r.sheet.header); column < len(cells); column++ {
			if cells[column] != "" {
				return nil, r.errorIn(column, fmt.Errorf("%.40q lies past the header's %d columns", cells[column], len(r.sheet.header)))
			}
		}
		return cells, nil
	}
}

// isCellError tells a spreadsheet's #N/A, #REF! or #NAME? from a comment.
func isCellError(cell string) bool {
	return cell == "#N/A" || strings.HasSuffix(cell, "!") || strings.HasSuffix(cell, "?")
}

func (r *Reader) set(b binding, cells []string) error {
	text := cell(cells, b.column)
	if text == "" {
		return errors.New("the value is missing")
	}
	if r.sheet.decimal.settledOnPoint() && scalar.Parse(b.field, text) == nil {
		return b.check() // Nearly every cell. One with a comma cannot parse, and is looked into below.
	}
	number, doubtful, err := r.sheet.decimal.plain(text)
	if err != nil {
		return err
	}
	if doubtful && r.sheet.decimal.doubt == nil {
		r.sheet.decimal.doubt = r.errorIn(b.column, fmt.Errorf(
			"the mark in %.40q may be for decimals or thousands: save the file with commas between cells, and no thousands separators", text))
	}
	if err := scalar.Parse(b.field, number); err != nil {
		return err
	}
	return b.check()
}

func (b binding) check() error {
	if b.position && b.field.CanFloat() {
		if f := b.field.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return fmt.Errorf("the position is %v, and must be finite", f)
		}
	}
	return nil
}

func cell(cells []string, column int) string {
	if column < len(cells) {
		return cells[column]
	}
	return ""
}

// errorIn places err in a column of the current row.
func (r *Reader) errorIn(column int, err error) error {
	title := ""
	if name := cell(r.sheet.header, column); name != "" {
		title = fmt.Sprintf(" (%.40s)", name)
	}
	return fmt.Errorf("%s: line %d, column %d%s: %w", r.file.name, r.sheet.line(), column+1, title, err)
}

// Has reports whether the table gave a field to every population read so far that has it.
func (r *Reader) Has(field string) bool {
	return r.sheet != nil && spelling.Index(field, r.absent) < 0 &&
		slices.ContainsFunc(r.sheet.header, func(title string) bool { return spelling.Key(withoutUnit(title)) == spelling.Key(field) })
}

// Finish fails if a row belongs to no population that was read, or a column looks like a slip for a field that the
// table lacks. It returns notes for the user on what else was passed over.
func (r *Reader) Finish() (notes []string, err error) {
	if notes, err = r.finish(); err != nil {
		return nil, malformed{err}
	}
	return notes, nil
}

func (r *Reader) finish() (notes []string, err error) {
	if r.sheet == nil {
		return nil, fmt.Errorf("%s: the model takes no table of agents", r.file.name)
	}
	if r.taken < r.rows {
		return nil, r.strayRow()
	}
	if r.sheet.note != "" {
		notes = append(notes, r.sheet.note)
	}
	var ignored []string
	kind := r.populationColumn()
	for column, title := range r.sheet.header {
		if r.used[column] || title == "" || column == kind || title == "id" && IsXYZ(r.file.name) {
			continue
		}
		if near, ok := spelling.Nearest(title, r.absent); ok && !isExpected(title) {
			return nil, r.file.errorAt(r.headerLine, "column %d is called %.40q, which is no field: did you mean %q? If not, delete the column",
				column+1, title, near)
		}
		ignored = append(ignored, fmt.Sprintf("%.40q", title))
	}
	if len(ignored) > 0 {
		notes = append(notes, fmt.Sprintf("%s: ignoring columns that are no field of the model: %s", r.file.name, strings.Join(ignored, ", ")))
	}
	return notes, nil
}

// CheckReplace fails if the table holds something that writing its agents over it would lose.
func (r *Reader) CheckReplace() error {
	notes, err := r.Finish()
	if err == nil && len(notes) > 0 {
		err = fmt.Errorf("%s; write the agents to another file", notes[0])
	}
	return err
}

// isExpected reports whether a column that is no field is one that tables often carry, and so no slip.
func isExpected(title string) bool {
	return slices.Contains([]string{"id", "z", "vz"}, spelling.Key(title))
}

// strayRow describes the first row that no population took.
func (r *Reader) strayRow() (err error) {
	kind := r.populationColumn()
	if r.sheet, err = r.file.open(r.sheet.header); err != nil {
		return err
	}
	for {
		cells, err := r.nextRow()
		if err != nil {
			return fmt.Errorf("%s: some rows belong to no population: %w", r.file.name, err)
		}
		name := cell(cells, kind)
		if !slices.ContainsFunc(r.populations, func(p string) bool { return strings.EqualFold(name, p) }) {
			return r.errorIn(kind, fmt.Errorf("%.40q is none of the populations %s", name, strings.Join(r.populations, ", ")))
		}
	}
}
