package table

import (
	"errors"
	"fmt"
	"strings"
)

// decimalMarks follows which decimal mark a table uses, so that "1,234" is never guessed at.
type decimalMarks struct {
	usual        bool  // The separator is one that goes with decimal commas.
	point, comma bool  // A number has had one.
	proven       bool  // A comma has stood where no thousands separator could.
	doubt        error // The first number that could be read both ways, with its place.
}

var errMixedMarks = errors.New("the file has numbers with points and numbers with commas: save it with one decimal mark and no thousands separators")

// plain respells a number as Go does. It reports whether a comma in it might have separated thousands.
func (d *decimalMarks) plain(cell string) (number string, doubtful bool, err error) {
	number = cell
	if rest, ok := strings.CutPrefix(cell, "−"); ok { // A typeset minus.
		number = "-" + rest
	}
	d.point = d.point || strings.IndexByte(number, '.') >= 0
	if whole, fraction, ok := strings.Cut(number, ","); ok {
		digits := strings.TrimLeft(whole, "+-")
		doubtful = !d.usual && len(fraction) == 3 && len(digits) <= 3 && digits != "" && digits[0] != '0'
		d.comma, d.proven = true, d.proven || !doubtful
		number = whole + "." + fraction
	}
	if d.point && d.comma {
		return "", false, fmt.Errorf("%.40q: %w", cell, errMixedMarks)
	}
	return number, doubtful, nil
}

// settle fails if the whole table has left a comma in doubt.
func (d *decimalMarks) settle() error {
	if d.proven {
		return nil
	}
	return d.doubt
}
