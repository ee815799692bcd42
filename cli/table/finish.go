package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

// Finish fails if a row belongs to no population that was read, or a column looks like a slip for a field that the
// table lacks. It returns notes for the user on what else was passed over. After a [Read] that failed it returns that error.
func (r *Reader) Finish() (notes []string, err error) {
	if err := r.usable(); err != nil {
		return nil, err
	}
	r.finished = true
	if notes, err = r.finish(); err != nil {
		r.failure = malformed{err}
		return nil, r.failure
	}
	return notes, nil
}

func (r *Reader) finish() (notes []string, err error) {
	if len(r.populations) == 0 {
		return nil, fmt.Errorf("%s: the model takes no table of agents", r.file.name)
	}
	if err := r.checkRows(); err != nil {
		return nil, err
	}
	for _, p := range r.populations {
		if len(p.unplaced) > 0 {
			if err := r.checkPosition(p, false); err != nil {
				return nil, err
			}
			break
		}
	}
	if err := r.checkColumns(); err != nil {
		return nil, err
	}
	if fr := r.sheet.frame; fr != nil && fr.earlier > 0 {
		notes = append(notes, fmt.Sprintf("%s has %d frames: starting from the last", r.file.name, fr.earlier+1))
	}
	if r.boxCells != nil && len(r.boxCells.columns) > 0 && r.boxCells.box == (Box{}) {
		notes = append(notes, fmt.Sprintf("%s: no row has a value for %s, so the box comes from the parameters", r.file.name, boxColumn))
	}
	if ignored := r.sheet.labels(r.isUnknown); len(ignored) > 0 {
		notes = append(notes, fmt.Sprintf("%s: ignoring columns that are no field of the model: %s", r.file.name, list(ignored)))
	}
	return append(notes, r.notes...), nil
}

// isUnknown reports whether a column has a title, and is neither read nor passed over on the user's word.
func (r *Reader) isUnknown(c column) bool {
	isOurID := r.sheet.frame != nil && c.title == idColumn
	return c.title != "" && !c.used && !c.ignored && c.role != coordinate && c.role != side && !isOurID
}

// checkRows refuses the first row that no population took.
func (r *Reader) checkRows() error {
	if r.groups == nil {
		return nil
	}
	stray := r.groups.stray()
	if stray == nil {
		return nil
	}
	var names []string
	for _, p := range r.populations {
		names = append(names, p.name)
	}
	return r.sheet.each(selection{rows: stray.rows[:1]}, func([]string) error {
		return r.sheet.errorIn(r.groups.column, fmt.Errorf("%.40q is none of the populations %s", stray.name, list(names)))
	})
}

// checkColumns refuses a column that was meant for a field, and gives none.
func (r *Reader) checkColumns() error {
	for i, c := range r.sheet.columns {
		if !r.isUnknown(c) {
			continue
		}
		near, isNear := spelling.Nearest(c.name, r.absent)
		switch {
		case c.mapped && c.property != "" && slices.ContainsFunc(r.sheet.columns, func(part column) bool { return part.property == c.property && part.used }):
			// The third part of a vector, in a model of two dimensions.
		case c.mapped:
			return r.sheet.errorAt(r.sheet.headerLine, i, fmt.Errorf("--column gives it to %.40q, which is none of the fields that have no column yet: %s",
				c.name, list(append(slices.Clip(r.absent), idColumn, populationColumn))))
		case isNear && !c.rivalled && !isExpected(c):
			return r.file.errorAt(r.sheet.headerLine,
				"column %d is called %.40q, which is no field: did you mean %q? If so, give --column %s, and if not, --ignore %s",
				i+1, c.title, near, argument(c.title+"="+near), argument(c.title))
		}
	}
	return nil
}

// isExpected reports whether a column that is no field is one that tables often carry, and so no slip.
func isExpected(c column) bool {
	return slices.Contains([]string{idColumn, "z", "vz"}, spelling.Key(c.name))
}

// checkPosition refuses a table that gives a part of a position, or none while it has columns that could be one.
func (r *Reader) checkPosition(p population, partly bool) error {
	unknown := r.sheet.labels(r.isUnknown)
	if !partly && len(unknown) == 0 {
		return nil
	}
	var mappings, ignores []string
	for _, field := range p.unplaced {
		mappings = append(mappings, "--column "+argument(r.likeliest(field)+"="+field))
	}
	for _, c := range r.sheet.columns {
		if r.isUnknown(c) && len(ignores) < 8 {
			ignores = append(ignores, "--ignore "+argument(c.label()))
		}
	}
	message := fmt.Sprintf("no column gives %s, of the position of the %s", list(p.unplaced), p.name)
	if len(unknown) > 0 {
		message += fmt.Sprintf(", and these columns are no field: %s", list(unknown))
	}
	message += ". Say which column it is with " + strings.Join(mappings, " ")
	if partly {
		message += ", or add it to the table"
	} else {
		message += ", or have the model place the agents with " + strings.Join(slices.Compact(ignores), " ")
	}
	return r.file.errorAt(r.sheet.headerLine, "%s", message)
}

// likeliest returns the title of the first unknown column that begins or ends with the field's axis, as xcor and pos_x do.
func (r *Reader) likeliest(field string) string {
	axis := strings.ToLower(field[len(field)-1:])
	for _, has := range []func(key, axis string) bool{strings.HasPrefix, strings.HasSuffix} {
		for _, c := range r.sheet.columns {
			if r.isUnknown(c) && has(spelling.Key(withoutUnit(c.title)), axis) {
				return c.title
			}
		}
	}
	return "NAME"
}
