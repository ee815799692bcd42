package table

import (
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

var axes = [3]string{"x", "y", "z"}

// FieldName returns the header of an agent's field: its path in lower case.
func FieldName(path string) string { return strings.ToLower(path) }

// FieldNames returns the headers of an agent's fields: their paths in lower case, or as they stand in Go where only
// the letter case tells two apart.
func FieldNames(paths []string) []string {
	names, uses := make([]string, len(paths)), map[string]int{}
	for i, path := range paths {
		names[i] = strings.ToLower(path)
		uses[names[i]]++
	}
	for i, name := range names {
		if uses[name] > 1 {
			names[i] = paths[i]
		}
	}
	return names
}

// Position returns which of the fields hold an agent's position: x, y and z, or those of a field pos or position. An
// axis that the agent lacks is "".
func Position(fields []string) (position [3]string) {
	for axis, name := range axes {
		for _, prefix := range []string{"position.", "pos.", ""} {
			if i := spelling.Index(prefix+name, fields); i >= 0 {
				position[axis] = fields[i]
			}
		}
	}
	return position
}
