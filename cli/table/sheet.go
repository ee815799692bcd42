package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

// rows is a table's body, whatever its format.
type rows interface {
	// next returns a row that is not empty, or io.EOF. The cells are valid until the next call.
	next() (cells []string, err error)
	// line returns the line on which the last row began.
	line() int
	// cursor returns where the next row is looked for, which the caller may change.
	cursor() *lines
}

// role is what a table says that a column is, whatever the fields are called.
type role uint8

const (
	plain role = iota
	species
	coordinate
	momentum
	side // Of the box.
)

// column is one of a table's columns.
type column struct {
	title    string // As the file has it.
	property string // The XYZ property or the box that it is a part of, if that has several.
	role     role
	axis     int // Of a coordinate or a momentum.

	name     string // What it is matched to fields by: its title without a unit, or the field that the user gave it.
	mapped   bool
	ignored  bool
	used     bool // Some population has read it.
	rivalled bool // Another column of nearly the same name gave the field.
}

// label returns the name by which the user knows the column.
func (c column) label() string {
	if c.property != "" {
		return c.property
	}
	return c.title
}

// sheet is a table that has been read up to its first row.
type sheet struct {
	rows
	file       *File
	columns    []column
	headerLine int
	first      lines // Where the rows begin.
	commaUsual bool  // The separator is one that goes with decimal commas.
	hasProse   bool  // A title or a comment has been passed over.
	frame      *frame

	byKey         map[string][]int  // The columns that may give a field, by the key of their name.
	reservedNames map[string]string // What the columns of ids and of populations are called here.
}

// open finds the header, which names some of the fields, and applies the options to it.
func (f *File) open(fields []string) (s *sheet, err error) {
	if IsXYZ(f.name) {
		s, err = f.openXYZ()
	} else {
		s, err = f.openCSV(fields)
	}
	if err != nil {
		return nil, err
	}
	s.file, s.first = f, *s.cursor()
	for i, c := range s.columns {
		s.columns[i].name = strings.TrimSpace(withoutUnit(c.title))
	}
	if s.frame == nil && !f.fieldsOnly() {
		s.markBoxColumns()
	}
	if err := s.applyOptions(); err != nil {
		return nil, err
	}
	s.byKey = map[string][]int{}
	for i, c := range s.columns {
		if c.name != "" && !c.ignored && (c.role == plain || c.role == momentum) {
			key := spelling.Key(c.name)
			s.byKey[key] = append(s.byKey[key], i)
		}
	}
	s.findReserved()
	return s, nil
}

// withoutUnit turns "x (m)" and "x [m]" into "x ". The index in "memory[2]" stays.
func withoutUnit(name string) string {
	before, unit, _ := strings.Cut(strings.ReplaceAll(name, "[", "("), "(")
	if _, err := strconv.Atoi(strings.SplitN(unit, "]", 2)[0]); err == nil {
		return name
	}
	return before
}

func (s *sheet) rewind() { *s.cursor() = s.first }

// nextRow passes over comments, and refuses a row that runs past the header.
func (s *sheet) nextRow() ([]string, error) {
	for {
		cells, err := s.next()
		if err != nil {
			return nil, err
		}
		if isComment(cells) {
			s.hasProse = true
			continue
		}
		if s.frame != nil && s.frame.isPlain {
			return cells, nil // It may have columns past the position, which nothing names.
		}
		for column := len(s.columns); column < len(cells); column++ {
			if cells[column] != "" {
				return nil, s.errPastHeader(cells, column)
			}
		}
		return cells, nil
	}
}

func (s *sheet) errPastHeader(cells []string, column int) error {
	advice := ""
	if s.frame == nil && len(cells) == len(s.columns)+1 {
		advice = ": give each column a title, also one of row names"
	}
	return s.errorIn(column, fmt.Errorf("%.40q lies past the header's %d columns%s", cells[column], len(s.columns), advice))
}

func isComment(cells []string) bool {
	first := cells[0]
	return strings.HasPrefix(first, "#") && (strings.HasPrefix(first, "# ") || first == "#" || len(cells) == 1 && !isCellError(first))
}

// isCellError tells a spreadsheet's #N/A, #REF! or #NAME? from a comment.
func isCellError(cell string) bool {
	return cell == "#N/A" || strings.HasSuffix(cell, "!") || strings.HasSuffix(cell, "?")
}

func cell(cells []string, column int) string {
	if column < len(cells) {
		return cells[column]
	}
	return ""
}

// errorIn places err in a column of the current row.
func (s *sheet) errorIn(column int, err error) error { return s.errorAt(s.line(), column, err) }

func (s *sheet) errorAt(line, column int, err error) error {
	title := ""
	if column < len(s.columns) && s.columns[column].title != "" {
		title = fmt.Sprintf(" (%.40s)", s.columns[column].title)
	}
	return fmt.Errorf("%s: line %d, column %d%s: %w", s.file.name, line, column+1, title, err)
}

// labels lists the columns that pass a test, quoted, with a property of several columns once.
func (s *sheet) labels(test func(column) bool) []string {
	var labels []string
	for _, c := range s.columns {
		if c.title != "" && test(c) {
			labels = append(labels, fmt.Sprintf("%.40q", c.label()))
		}
	}
	return slices.Compact(labels)
}
