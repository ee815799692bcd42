package table

import (
	"errors"
	"io"
	"strconv"
	"strings"
)

// hasRowNames reports whether each row begins with a name that has no title above it, as in R's write.table. A last
// column without a title or a decimal comma makes a row one cell longer too, so the first cells must be what neither
// of those gives: numbers that are quoted while others are not, or, where the first title is a field, text or the count
// from 1.
func hasRowNames(body *csvRows, titles int, firstIsField bool) bool {
	quoted, text, counted := true, firstIsField, firstIsField
	for n := 0; quoted || text || counted; {
		cells, err := body.next()
		if errors.Is(err, io.EOF) {
			return n > 0 && (quoted || text || n > 1)
		}
		if err == nil && isComment(cells) {
			continue
		}
		if err != nil || len(cells) != titles+1 || cells[titles] == "" {
			return false
		}
		n++
		_, notNumber := strconv.ParseFloat(cells[0], 64)
		isQuoted := strings.HasPrefix(strings.TrimSpace(body.text), `"`) && strings.Count(body.text, `"`) < 2*len(cells)
		quoted = quoted && isQuoted && (notNumber == nil || firstIsField)
		text = text && notNumber != nil && !strings.Contains(cells[0], ",")
		counted = counted && cells[0] == strconv.Itoa(n)
	}
	return false
}
