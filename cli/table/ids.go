package table

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/cli/internal/scalar"
	"github.com/shoal/shoal/internal/turn"
)

// idReach is how far above the table's highest id a field's value may lie, and still be the id of a dead agent. It is
// as many agents as a population holds.
const idReach = 1 << 30

// parseID returns the id in a cell, if it is one that an agent can have.
func parseID(text string) (id uint64, ok bool) {
	const safeDigits = 19 // So many cannot overflow.
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 || i == safeDigits {
			var other uint64 // Such as 3.0. Taking the address of id would move it to the heap for every row.
			if scalar.Parse(reflect.ValueOf(&other).Elem(), text) != nil {
				return 0, false
			}
			id = other
			break
		}
		id = 10*id + uint64(digit)
	}
	return id, id > 0 && id < 1<<turn.IDBits
}

// idCells gathers the ids of one population.
type idCells struct {
	column  int
	ids     []uint64
	label   string // The first cell that cannot be an id, which makes them all mere labels.
	missing error  // The first empty cell.
}

func (c *idCells) add(s *sheet, cells []string) (id uint64) {
	text := cell(cells, c.column)
	if text == "" && c.missing == nil {
		c.missing = s.errorIn(c.column, errors.New("the id is missing: give each row one, or pass over all with --ignore "+argument(s.columns[c.column].title)))
	}
	if text == "" || c.label != "" {
		return 0
	}
	id, ok := parseID(text)
	if !ok {
		c.label, c.ids = text, nil
		return 0
	}
	c.ids = append(c.ids, id)
	return id
}

// check refuses ids that some rows lack or share. Either could be a slip, and numbering the agents afresh would turn a
// field that holds an id to another agent.
func (c *idCells) check(s *sheet, population string) error {
	if len(c.ids) == 0 {
		return nil
	}
	if c.missing != nil {
		return c.missing
	}
	sorted := c.ids
	if !slices.IsSorted(sorted) {
		sorted = slices.Sorted(slices.Values(sorted))
	}
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return s.errorAt(s.headerLine, c.column, fmt.Errorf("two of the %s have the id %d: give each its own, or number them afresh with --ignore %s",
				population, sorted[i], argument(s.columns[c.column].title)))
		}
	}
	return nil
}

// idRange follows the highest id that a table gives, and the highest that it may mention.
type idRange struct{ given, mentioned uint64 }

// mention takes note of a whole number that a field holds.
func (r *idRange) mention(field reflect.Value) {
	var n uint64
	if field.CanUint() {
		n = field.Uint()
	} else {
		n = uint64(max(field.Int(), 0))
	}
	if n > r.mentioned && n <= r.given+idReach && n < 1<<turn.IDBits-1 {
		r.mentioned = n
	}
}
