package table

import (
	"fmt"
	"strings"
)

// decimalMarks follows which decimal mark a table uses, so that neither "1,234" nor "1.234" is ever guessed at.
type decimalMarks struct {
	commaUsual   bool  // The separator is one that goes with decimal commas.
	point, comma bool  // A number has had one.
	proven       bool  // A mark has been the usual one, or has stood where no thousands separator could.
	doubt        error // The first number that could be read both ways, with its place.
}

// plain respells a number as Go does. It reports whether the table has yet to show that its mark is a decimal one.
func (d *decimalMarks) plain(cell string) (number string, doubtful bool, err error) {
	number = cell
	if rest, ok := strings.CutPrefix(cell, "−"); ok { // A typeset minus.
		number = "-" + rest
	}
	point, comma := strings.IndexByte(number, '.'), strings.IndexByte(number, ',')
	if d.point, d.comma = d.point || point >= 0, d.comma || comma >= 0; d.point && d.comma {
		return "", false, fmt.Errorf("%.40q: the numbers have both points and commas: use one decimal mark and no thousands separators", cell)
	}
	mark := max(point, comma)
	if mark < 0 {
		return number, false, nil
	}
	if !d.proven {
		whole := strings.TrimLeft(number[:mark], "+-")
		groups := len(number)-mark == 4 && len(whole) <= 3 && whole != "" && whole[0] != '0'
		d.proven = d.comma == d.commaUsual || !groups
	}
	if comma >= 0 {
		number = number[:comma] + "." + number[comma+1:]
	}
	return number, !d.proven, nil
}

func (d *decimalMarks) settledOnPoint() bool { return d.proven && d.point }

// settle fails if the whole table has left its mark in doubt.
func (d *decimalMarks) settle() error {
	if d.proven {
		return nil
	}
	return d.doubt
}
