package table

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// boxColumn is where CSV states the side of a square or a cube, in each row. Any other box has a column for each axis, such
// as shoal_box_x. Unlike a comment, a column of numbers is read by every tool, and outlasts the sorting and dropping of rows.
const boxColumn = reservedPrefix + "box"

// boxCells returns what the box adds to the header of CSV, and to each row.
func (f Frame) boxCells() (titles, cells string) {
	if !f.hasBox() || f.DefaultBox {
		return "", ""
	}
	text := func(side float64) string { return "," + string(scalar.AppendFloat(nil, side, 64)) }
	if side := f.Box[0]; f.Box[1] == side && (f.Box[2] == side || f.Box[2] == 0) {
		return "," + boxColumn, text(side)
	}
	for axis, side := range f.Box {
		if side > 0 {
			titles, cells = titles+","+boxColumn+"_"+axes[axis], cells+text(side)
		}
	}
	return titles, cells
}

// boxAxes returns the axes whose side a column of that title gives.
func boxAxes(title string) []int {
	if strings.EqualFold(title, boxColumn) {
		return []int{0, 1, 2}
	}
	for axis, name := range axes {
		if strings.EqualFold(title, boxColumn+"_"+name) {
			return []int{axis}
		}
	}
	return nil
}

// markBoxColumns keeps the columns of the box from the fields, and lets --ignore name them all at once.
func (s *sheet) markBoxColumns() {
	for i, c := range s.columns {
		if boxAxes(c.title) != nil {
			s.columns[i].role, s.columns[i].property = side, boxColumn
		}
	}
}

// boxHeader returns the words of the first line that has the title of a box's column, or nil. They stand in for the
// fields, which are not known until the model has been given its box.
func (f *File) boxHeader() []string {
	for at := (lines{rest: f.body()}); at.number < headerLines; {
		line, ok := at.cut()
		if !ok || len(line) > maxLine {
			break
		}
		titles := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators+`"#`, r) })
		if slices.ContainsFunc(titles, func(title string) bool { return boxAxes(title) != nil }) {
			return titles
		}
	}
	return nil
}

// csvBox takes each side from the first row that has it. [Read] holds the other rows to that.
func (f *File) csvBox() (Box, error) {
	titles := f.boxHeader()
	if titles == nil {
		return Box{}, nil
	}
	s, err := f.open(titles)
	if err != nil {
		return Box{}, err
	}
	b := s.newBoxCells()
	for slices.ContainsFunc(b.columns, func(c boxCell) bool { return c.text == "" }) {
		cells, err := s.nextRow()
		if err == nil {
			err = b.add(cells)
		}
		if err != nil {
			return b.box, unlessEOF(err)
		}
	}
	return b.box, nil
}

// boxCells follows the columns of the box from row to row. An empty cell, as in a row that was added later, says nothing.
type boxCells struct {
	sheet   *sheet
	columns []boxCell
	box     Box
}

type boxCell struct {
	column int
	text   string // The last that was read.
}

func (s *sheet) newBoxCells() *boxCells {
	b := &boxCells{sheet: s}
	for i, c := range s.columns {
		if c.role == side && !c.ignored {
			b.columns = append(b.columns, boxCell{column: i})
		}
	}
	return b
}

func (b *boxCells) add(cells []string) error {
	for i := range b.columns {
		c := &b.columns[i]
		if text := cell(cells, c.column); text != c.text && text != "" {
			if err := b.set(boxAxes(b.sheet.columns[c.column].title), text); err != nil {
				return b.sheet.errorIn(c.column, fmt.Errorf("%w; to read the agents without their box, give --ignore %s", err, boxColumn))
			}
			c.text = text
		}
	}
	return nil
}

func (b *boxCells) set(along []int, text string) error {
	marks := decimalMarks{commaUsual: b.sheet.commaUsual}
	number, doubtful, err := marks.plain(text)
	if doubtful {
		return fmt.Errorf("the mark in %.40q may be for decimals or thousands", text)
	}
	var length float64
	if err != nil || scalar.Parse(reflect.ValueOf(&length).Elem(), number) != nil || !(length > 0) || math.IsInf(length, 0) {
		return fmt.Errorf("%.40q is not a length above 0", text)
	}
	for _, axis := range along {
		if first := b.box.Sides[axis]; first == 0 {
			b.box.Sides[axis] = length
		} else if !SameLength(first, length) {
			return fmt.Errorf("the side of the box is %v here, and %v before", length, first)
		}
	}
	return nil
}

// SameLength reports whether two sides agree, though one has been through a float32 or was written with six digits.
func SameLength(a, b float64) bool { return math.Abs(a-b) <= 1e-5*max(a, b) }
