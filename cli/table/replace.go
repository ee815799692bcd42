package table

import (
	"fmt"
	"maps"
	"slices"
)

// CheckReplace fails if the table holds something that would be lost if the agents were written over it, with that
// frame: a column that no field took, a title or a comment, an earlier frame, or an element.
func (r *Reader) CheckReplace(written Frame) error {
	if _, err := r.Finish(); err != nil {
		return err
	}
	lost, err := r.unreadColumns(written)
	if err != nil {
		return malformed{err}
	}
	if r.sheet.hasProse {
		lost = append(lost, "its title or comments")
	}
	if r.sheet.frame != nil {
		lost = append(lost, r.unreadOfFrame(written)...)
	}
	if len(lost) > 0 {
		return fmt.Errorf("writing the agents over %s would lose %s: write them to another file", r.file.name, list(lost))
	}
	return nil
}

// unreadColumns names the columns that hold something in a row whose population did not read them.
func (r *Reader) unreadColumns(written Frame) (lost []string, err error) {
	s, filled := r.sheet, map[int]bool{}
	for i, p := range r.populations {
		err := s.each(p.rows, func(cells []string) error {
			for column, text := range cells {
				isBox := column < len(s.columns) && s.columns[column].role == side && written.hasBox()
				if text != "" && !isBox && !p.columns[column] && !r.isImplied(column, text, i) {
					filled[column] = true
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, i := range slices.Sorted(maps.Keys(filled)) {
		switch {
		case i < len(s.columns) && s.columns[i].role == species:
			lost = append(lost, "its species")
		case i < len(s.columns) && s.columns[i].title != "":
			lost = append(lost, fmt.Sprintf("the column %.40q", s.columns[i].title))
		default:
			lost = append(lost, fmt.Sprintf("column %d", i+1))
		}
	}
	return lost, nil
}

// isImplied reports whether an XYZ cell that no field took holds what would be written there for that population.
func (r *Reader) isImplied(column int, text string, population int) bool {
	if r.sheet.frame == nil || column >= len(r.sheet.columns) {
		return false
	}
	c := r.sheet.columns[column]
	if c.role == species {
		return text == element(population)
	}
	return isZero(text) && (c.role == coordinate || c.used && c.name != idColumn)
}

func (r *Reader) unreadOfFrame(written Frame) (lost []string) {
	fr := r.sheet.frame
	if fr.earlier > 0 {
		lost = append(lost, "its earlier frames")
	}
	if fr.hasText {
		lost = append(lost, "its comment line")
	}
	for _, key := range slices.Sorted(maps.Keys(fr.keys)) {
		kept := key == "properties" || key == "tick" || key == pbcKey || key == latticeKey && written.hasBox() && !r.file.fieldsOnly()
		if !kept || r.file.ignores(key) {
			lost = append(lost, fmt.Sprintf("the key %.40q", key))
		}
	}
	return lost
}
