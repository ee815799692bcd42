package table

import (
	"cmp"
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
	ids     []uint64 // With 0 for a cell that cannot be an id.
	labels  int      // How many such cells there are.
	label   string   // The first of them.
	missing error    // The first empty cell.
}

func (c *idCells) add(s *sheet, cells []string) (id uint64) {
	text := cell(cells, c.column)
	if text == "" && c.missing == nil {
		c.missing = s.errorIn(c.column, errors.New("the id is missing: give each row one, or pass over all with --ignore "+argument(s.columns[c.column].title)))
	}
	if text == "" {
		return 0
	}
	id, ok := parseID(text)
	if !ok {
		id, c.labels, c.label = 0, c.labels+1, cmp.Or(c.label, text)
	}
	c.ids = append(c.ids, id)
	return id
}

// check refuses ids that some rows lack or share. Either could be a slip, and numbering the agents afresh would turn a
// field that holds an id to another agent.
func (c *idCells) check(s *sheet, population string) error {
	if c.missing != nil {
		return c.missing
	}
	sorted := c.ids
	if !slices.IsSorted(sorted) {
		room, err := grow([]uint64(nil), len(sorted))
		if err != nil {
			return err
		}
		sorted = append(room, sorted...)
		slices.Sort(sorted)
	}
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] && sorted[i] != 0 {
			return s.errorAt(s.headerLine, c.column, fmt.Errorf("two of the %s have the id %d: give each its own, or number them afresh with --ignore %s",
				population, sorted[i], argument(s.columns[c.column].title)))
		}
	}
	return nil
}

// keepIDs keeps each id that an agent can have, so that a field which holds one still means that agent.
func (r *Reader) keepIDs(population string, m *match, c idCells) error {
	if r.lastIDs = nil; c.column == none {
		return nil
	}
	r.hasIDs, r.sheet.columns[c.column].used = true, true
	if c.labels == 0 {
		m.claim(c.column)
	}
	why := fmt.Sprintf("%.40q cannot be an id, which is a whole number from 1 and below 2^48", c.label)
	if c.labels == len(c.ids) {
		if c.labels > 0 {
			r.note(fmt.Sprintf("the %s are numbered from 1 in the table's order, since %s", population, why))
		}
		return nil
	}
	if err := c.check(r.sheet, population); err != nil {
		return err
	}
	if r.lastIDs = c.ids; c.labels == 0 {
		return nil
	}
	first, err := r.firstFreshID()
	next := first
	for i, id := range c.ids {
		if id == 0 {
			c.ids[i], next = next, next+1
		}
	}
	r.idRange.given = next - 1
	r.note(fmt.Sprintf("%s: that row of the %s has the id %d, and a field that holds the old value means no agent; each row with a valid id keeps it",
		why, population, first))
	return err
}

// firstFreshID returns an id that no row has, and no field means. The fields of other populations may not be known yet,
// so with several it lies above the whole numbers in all cells.
func (r *Reader) firstFreshID() (id uint64, err error) {
	seen := r.idRange
	if r.groups != nil {
		err = r.sheet.each(selection{all: true}, func(cells []string) error {
			for _, text := range cells {
				if n, ok := parseID(text); ok {
					seen.mention(n)
				}
			}
			return nil
		})
	}
	return max(seen.given, seen.mentioned) + 1, err
}

// idRange follows the highest id that a table gives, and the highest that it may mention.
type idRange struct{ given, mentioned uint64 }

// wholeNumber returns what an integer field holds, or 0 if that is negative.
func wholeNumber(field reflect.Value) uint64 {
	if field.CanUint() {
		return field.Uint()
	}
	return uint64(max(field.Int(), 0))
}

// mention takes note of a whole number that a field holds.
func (r *idRange) mention(n uint64) {
	if n > r.mentioned && n <= r.given+idReach && n < 1<<turn.IDBits-1 {
		r.mentioned = n
	}
}
