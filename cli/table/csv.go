package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

const (
	separators  = ",;\t| " // A space stands for any run of white space.
	headerLines = 100      // The header is among the first so many lines.
	maxLine     = 1 << 20  // Bounds the memory that one row takes.
)

// openCSV takes for the header the line, and the separator, that name the most fields. Titles above it are passed over.
func (f *File) openCSV(fields []string) (*sheet, error) {
	wanted := map[string]bool{populationColumn: true}
	for _, field := range fields {
		wanted[spelling.Key(field)] = true
	}
	for axis, field := range Position(fields) {
		wanted[axes[axis]] = field != ""
	}
	var best *sheet
	var first string
	most := 0
	for at := (lines{rest: f.text}); at.number < headerLines; {
		line, ok := at.cut()
		if !ok {
			break
		}
		if first == "" {
			first = line
		}
		for _, separator := range separators {
			header, _ := f.newCSV(lines{rest: strings.TrimLeft(line, "# ")}, separator).next()
			if n := countNames(header, wanted); n > most && !isProse(header, n, separator) {
				most = n
				best = &sheet{rows: f.newCSV(at, separator), header: header, decimal: decimalMarks{commaUsual: separator == ';'}}
			}
		}
		if best != nil && best.line() < at.number && hasNumber(line) {
			break // A better header further down would hide this row.
		}
	}
	switch {
	case best != nil:
		return best, nil
	case strings.TrimSpace(f.text) == "":
		return nil, fmt.Errorf("%s is empty: it needs a header such as %s", f.name, strings.Join(fields, ","))
	}
	return nil, fmt.Errorf("%s: no header names any of the fields %s; the file begins %.60q",
		f.name, strings.Join(fields, ", "), first)
}

// countNames counts the wanted names in a header, each once.
func countNames(header []string, wanted map[string]bool) int {
	found := map[string]bool{}
	for _, cell := range header {
		if key := spelling.Key(withoutUnit(cell)); wanted[key] {
			found[key] = true
		}
	}
	return len(found)
}

// isProse tells a title such as "Table 1: x and y of each bird" from a header that spaces separate.
func isProse(header []string, names int, separator rune) bool {
	return separator == ' ' && (2*names < len(header) || strings.ContainsAny(strings.Join(header, ""), ",;:|"))
}

// hasNumber reports whether a line could be a row, whatever its separator.
func hasNumber(line string) bool {
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(separators+`"`, r) }) {
		if _, err := strconv.ParseFloat(cell, 64); err == nil {
			return true
		}
	}
	return false
}

// withoutUnit turns "x (m)" and "x [m]" into "x". The index in "memory[2]" stays.
func withoutUnit(name string) string {
	before, unit, _ := strings.Cut(strings.ReplaceAll(name, "[", "("), "(")
	if _, err := strconv.Atoi(strings.SplitN(unit, "]", 2)[0]); err == nil {
		return name
	}
	return before
}

// csvRows reads rows with one separator.
type csvRows struct {
	lines
	file      *File
	separator rune
	cells     []string
	began     int
	quoted    bufio.Reader // Saves package csv from making a buffer for each row.
}

func (f *File) newCSV(from lines, separator rune) *csvRows {
	return &csvRows{lines: from, file: f, separator: separator, began: from.number}
}

func (c *csvRows) line() int { return c.began }

func (c *csvRows) next() ([]string, error) {
	for {
		start := c.rest
		line, ok := c.cut()
		if !ok {
			return nil, io.EOF
		}
		c.began = c.number
		if err := c.split(line, start); err != nil {
			return nil, c.file.errorAt(c.began, "%w", err)
		}
		for i, cell := range c.cells {
			c.cells[i] = strings.TrimSpace(cell)
		}
		if slices.ContainsFunc(c.cells, func(cell string) bool { return cell != "" }) {
			return c.cells, nil
		}
	}
}

// split cuts a line into cells. The text from the line's start is there for quoted cells that run on.
func (c *csvRows) split(line, text string) error {
	c.cells = c.cells[:0]
	switch {
	case len(line) > maxLine:
		return errors.New("the row is longer than 1 MiB")
	case c.separator == ' ':
		c.cells = words(c.cells, line)
		for i, cell := range c.cells {
			c.cells[i] = strings.Trim(cell, `"`)
		}
	case hasQuotedCell(line, c.separator):
		return c.splitQuoted(text)
	default: // Nearly every row: several times faster than package csv, which copies each one.
		for cell := range strings.SplitSeq(line, string(c.separator)) {
			c.cells = append(c.cells, cell)
		}
	}
	return nil
}

// hasQuotedCell reports whether a quote opens any cell. Other quotes, as in 5" nail, are plain text.
func hasQuotedCell(line string, separator rune) bool {
	if !strings.Contains(line, `"`) {
		return false
	}
	for cell := range strings.SplitSeq(line, string(separator)) {
		if strings.HasPrefix(strings.TrimSpace(cell), `"`) {
			return true
		}
	}
	return false
}

func (c *csvRows) splitQuoted(text string) error {
	c.quoted.Reset(strings.NewReader(text[:min(len(text), maxLine)]))
	r := csv.NewReader(&c.quoted)
	r.Comma, r.TrimLeadingSpace = c.separator, c.separator != '\t'
	cells, err := r.Read()
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf("column %d: %w", len(cells)+1, parse.Err)
	} else if err != nil {
		return err
	}
	row := text[:r.InputOffset()]
	c.cells, c.rest = cells, text[len(row):]
	c.number += strings.Count(strings.TrimSuffix(row, "\n"), "\n")
	return nil
}
