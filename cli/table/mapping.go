package table

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

// applyOptions marks the columns that the user passes over, and renames those that the user gives to a field.
func (s *sheet) applyOptions() error {
	options := s.file.reading.Options
	mappings := make(map[string][]int, len(options.Columns))
	for title := range options.Columns {
		mappings[title] = s.titled(title)
	}
	for _, title := range options.Ignore {
		found := s.titled(title)
		if len(found) == 0 && (s.frame == nil || !s.frame.statesBoxAs(title)) {
			return s.errNoColumn("--ignore", title)
		}
		for _, i := range found {
			s.columns[i].ignored = true
		}
	}
	for _, title := range slices.Sorted(maps.Keys(mappings)) {
		found := mappings[title]
		if len(found) == 0 {
			return s.errNoColumn("--column", title)
		}
		for part, i := range found {
			c, field := &s.columns[i], options.Columns[title]
			if c.ignored || c.mapped {
				return s.errorAt(s.headerLine, i, errors.New("--column and --ignore name this column twice"))
			}
			if c.property != "" && len(found) > 1 {
				field = partName(field, part, len(found))
			}
			c.name, c.role, c.mapped = field, plain, true
		}
	}
	return nil
}

// titled returns the columns that the user means by a title: those that have it exactly, or else nearly.
func (s *sheet) titled(title string) (found []int) {
	key := spelling.Key(title)
	for _, matches := range []func(string) bool{
		func(t string) bool { return t == title },
		func(t string) bool {
			return key != "" && (spelling.Key(t) == key || spelling.Key(withoutUnit(t)) == key)
		},
	} {
		for i, c := range s.columns {
			if c.title != "" && (matches(c.title) || matches(c.label())) {
				found = append(found, i)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (s *sheet) errNoColumn(flag, title string) error {
	return s.file.errorAt(s.headerLine, "%s names %.40q, which is none of the columns %s", flag, title,
		list(s.labels(func(column) bool { return true })))
}

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN_.,:/=+@%][\pL\pN_.,:/=+@%-]*$`)

// argument spells a text from the table as one word for a shell, so that a flag in a message can be pasted.
func argument(text string) string {
	text = strings.Map(func(r rune) rune { return max(r, ' ') }, fmt.Sprintf("%.60s", text))
	if needsNoQuotes.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
