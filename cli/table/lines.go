package table

import (
	"strings"
	"unicode"
)

// withLineFeeds ends in LF each line that ends in a CR alone.
func withLineFeeds(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	// A tool that adds a column to lines that end in CR LF leaves the CR before the new separator.
	hasLineFeeds := strings.Contains(strings.TrimSpace(text), "\n")
	var fed strings.Builder
	fed.Grow(len(text))
	for {
		at := strings.IndexByte(text, '\r')
		if at < 0 {
			fed.WriteString(text)
			return fed.String()
		}
		rest := strings.TrimLeft(text[at:], "\r")
		fed.WriteString(text[:at])
		if rest != "" && rest[0] != '\n' && (!hasLineFeeds || strings.IndexByte(separators, rest[0]) < 0) {
			fed.WriteString(strings.Repeat("\n", len(text)-len(rest)-at))
		}
		text = rest
	}
}

// lines walks a text line by line.
type lines struct {
	rest   string
	number int // Of the line last cut.
}

func (l *lines) cut() (line string, ok bool) {
	if l.rest == "" {
		return "", false
	}
	line, l.rest, _ = strings.Cut(l.rest, "\n")
	l.number++
	return strings.TrimSuffix(line, "\r"), true
}

// cutFilled cuts the next line that is not blank.
func (l *lines) cutFilled() (line string, ok bool) {
	for {
		if line, ok = l.cut(); !ok || strings.TrimSpace(line) != "" {
			return line, ok
		}
	}
}

func (l *lines) line() int      { return l.number }
func (l *lines) cursor() *lines { return l }

// bookmark is a place in a text, small enough to keep for each row.
type bookmark struct{ left, number int32 }

func (l lines) bookmark() bookmark { return bookmark{int32(len(l.rest)), int32(l.number)} }

// from returns the lines from a bookmark that lies at or after l.
func (l lines) from(b bookmark) lines { return lines{l.rest[len(l.rest)-int(b.left):], int(b.number)} }

// isVisible reports whether b is a character of ASCII, and neither a space nor a control.
func isVisible(b byte) bool { return b-'!' <= '~'-'!' }

// words splits a line at white space, into the memory of cells. It stops past the limit on columns.
func words(cells []string, line string) []string {
	cells = cells[:0]
	for line != "" && len(cells) < MaxColumns { // Nearly every line is ASCII with plain spaces.
		end := 0
		for end < len(line) && isVisible(line[end]) {
			end++
		}
		if end == len(line) {
			return append(cells, line)
		} else if line[end] != ' ' {
			break
		}
		if end > 0 {
			cells = append(cells, line[:end])
		}
		line = line[end+1:]
	}
	for word := range strings.FieldsSeq(line) {
		if cells = append(cells, word); len(cells) > MaxColumns {
			break
		}
	}
	return cells
}

// quotedWords is [words] where a word in double quotes may hold white space. The quotes stay.
func quotedWords(cells []string, line string) []string {
	if !strings.Contains(line, `"`) {
		return words(cells, line)
	}
	cells = cells[:0]
	for line = strings.TrimSpace(line); line != "" && len(cells) <= MaxColumns; {
		end := closingQuote(line)
		if space := strings.IndexFunc(line[end:], unicode.IsSpace); space >= 0 {
			end += space
		} else {
			end = len(line)
		}
		cells, line = append(cells, line[:end]), strings.TrimSpace(line[end:])
	}
	return cells
}

// closingQuote returns where the quote that opens the text closes, or 0. R and ASE escape a quote with a backslash.
func closingQuote(text string) int {
	for i := 1; text[0] == '"' && i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			if !strings.HasPrefix(text[i+1:], `"`) {
				return i
			}
			i++
		}
	}
	return 0
}

// words splits a line at white space by the table's rules, and takes the quotes off.
func (f *File) words(cells []string, line string) []string {
	if f.fieldsOnly() {
		cells = words(cells, line)
	} else {
		cells = quotedWords(cells, line)
	}
	if strings.Contains(line, `"`) {
		for i, cell := range cells {
			cells[i] = strings.Trim(cell, `"`)
		}
	}
	return cells
}
