package table

import (
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

var axes = [3]string{"x", "y", "z"}

// FieldName returns the header of an agent's field: its path in lower case.
func FieldName(path string) string { return strings.ToLower(path) }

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
