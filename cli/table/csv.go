package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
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
	wanted := f.wantedTitles(fields)
	var (
		header  []string
		body    *csvRows
		first   string // The first line that is not blank.
		firstAt int
		most    int
	)
	for at := (lines{rest: f.body()}); at.number < headerLines; {
		line, ok := at.cut()
		if !ok {
			break
		}
		if first == "" && strings.Trim(line, separators) != "" {
			first, firstAt = line, at.number
		}
		for _, separator := range separators {
			cells, _ := f.newCSV(lines{rest: strings.TrimLeft(line, "# ")}, separator).next()
			isQuoted := strings.HasPrefix(line, `"`) && !f.fieldsOnly()
			if n := countNames(cells, wanted); n > most && (isQuoted || !isProse(cells, n, separator)) {
				most, header, body = n, cells, f.newCSV(at, separator)
			}
		}
		if body != nil && body.line() < at.number && hasNumber(line) {
			break // A better header further down would hide this row.
		}
	}
	switch {
	case body == nil && strings.TrimSpace(f.text) == "":
		return nil, fmt.Errorf("%s is empty: it needs a header such as %.200s", f.name, strings.Join(fields, ","))
	case body == nil:
		return nil, fmt.Errorf("%s: no header names any of the fields %s; the file begins %.60q. "+
			"If its columns have other names, say which field each gives with --column NAME=FIELD", f.name, list(fields), first)
	}
	s := &sheet{rows: body, headerLine: body.line(), commaUsual: body.separator == ';', hasProse: firstAt < body.line()}
	firstKey := spelling.Key(withoutUnit(header[0]))
	if hasRowNames(f.newCSV(body.lines, body.separator), len(header), slices.ContainsFunc(fields, func(field string) bool { return spelling.Key(field) == firstKey })) {
		s.columns = append(s.columns, column{})
	}
	for _, title := range header {
		s.columns = append(s.columns, column{title: title})
	}
	return s, nil
}

// wantedTitles returns the keys of the titles by which a header is known.
func (f *File) wantedTitles(fields []string) map[string]bool {
	titles := append([]string{populationColumn}, fields...)
	for axis, field := range Position(fields) {
		if field != "" {
			titles = append(titles, axes[axis])
		}
	}
	if !f.fieldsOnly() {
		titles = slices.Concat(titles, []string{idColumn, reservedPrefix + idColumn}, f.reading.Ignore, slices.Collect(maps.Keys(f.reading.Columns)))
	}
	wanted := map[string]bool{}
	for _, title := range titles {
		wanted[spelling.Key(withoutUnit(title))] = true
	}
	return wanted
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

// csvRows reads rows with one separator.
type csvRows struct {
	lines
	file      *File
	separator rune
	cells     []string
	began     int
	text      string        // The first line of the last row.
	quoted    *bufio.Reader // Saves package csv from making a buffer for each row.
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
		c.began, c.text = c.number, line
		if err := c.split(line, start); err != nil {
			return nil, c.file.errorAt(c.began, "%w", err)
		}
		for i, cell := range c.cells {
			if cell != "" && (!isVisible(cell[0]) || !isVisible(cell[len(cell)-1])) {
				c.cells[i] = strings.TrimSpace(cell)
			}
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
		c.cells = c.file.words(c.cells, line)
	case hasQuotedCell(line, c.separator):
		return c.splitQuoted(text)
	default: // Nearly every row: several times faster than package csv, which copies each one.
		c.cells = splitAt(c.cells, line, byte(c.separator))
	}
	return nil
}

// splitAt appends the cells of a line. They are short, so a plain loop is less work than a search for each.
func splitAt(cells []string, line string, separator byte) []string {
	for {
		end := 0
		for end < len(line) && line[end] != separator {
			end++
		}
		if end == len(line) {
			return append(cells, line)
		}
		cells, line = append(cells, line[:end]), line[end+1:]
	}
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
	if c.quoted == nil {
		c.quoted = bufio.NewReader(nil)
	}
	c.quoted.Reset(strings.NewReader(text[:min(len(text), maxLine)]))
	r := csv.NewReader(c.quoted)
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
