package table

import (
	"fmt"
	"regexp"
	"strconv"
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

// isPoint reports whether the mark is known to be a point.
func (d *decimalMarks) isPoint() bool { return d.proven && d.point }

// check fails if the whole table has left its mark in doubt.
func (d *decimalMarks) check() error {
	if d.proven {
		return nil
	}
	return d.doubt
}

func isZero(text string) bool {
	value, err := strconv.ParseFloat(withoutFortranExponent(text), 64)
	return err == nil && value == 0
}

var fortranNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)[dD][+-]?\d+$`)

// withoutFortranExponent turns 1.0D0 into 1.0e0, and leaves any other text alone.
func withoutFortranExponent(text string) string {
	if at := strings.IndexAny(text, "dD"); at >= 0 && fortranNumber.MatchString(text) {
		return text[:at] + "e" + text[at+1:]
	}
	return text
}
