package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

var axes = [3]string{"x", "y", "z"}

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
func Position(fields []string) [3]string { return vector(fields, "", "pos.", "position.") }

// velocity is [Position] for vx, vy and vz, or those of a field vel or velocity.
func velocity(fields []string) [3]string { return vector(fields, "v", "vel.", "velocity.") }

// vector finds for each axis the field that has the first of the prefixes.
func vector(fields []string, prefixes ...string) (parts [3]string) {
	for axis, name := range axes {
		for _, prefix := range prefixes {
			if i := spelling.Index(prefix+name, fields); i >= 0 {
				parts[axis] = fields[i]
				break
			}
		}
	}
	return parts
}

// The columns that are no field: an agent's id, and the population that its row belongs to. Where a field has such a
// name, the column takes as many prefixes as set it apart.
const (
	idColumn         = "id"
	populationColumn = "population"
	reservedPrefix   = "shoal_"
)

// prefixes returns the most prefixes that stand before the reserved name in any of the names, or -1 if none is like it.
func prefixes(reserved string, names []string) int {
	most, prefix := -1, spelling.Key(reservedPrefix)
	for _, name := range names {
		key, n := spelling.Key(name), 0
		for ; strings.HasPrefix(key, prefix); n++ {
			key = key[len(prefix):]
		}
		if key == reserved {
			most = max(most, n)
		}
	}
	return most
}

// reservedTitle returns the title of a reserved column in a table of those fields.
func reservedTitle(reserved string, fields []string) string {
	return strings.Repeat(reservedPrefix, prefixes(reserved, fields)+1) + reserved
}

// takenByReaders are the names of properties that ASE or OVITO would not take for a plain column.
var takenByReaders = []string{
	"species", "pos", idColumn, "energy", "stress", "dipole", "magmom", "positions", "numbers", "symbols", "Z",
}

var propertySpelling = strings.NewReplacer(".", "_", "[", "_", "]", "")

// propertyNames respells an agent's fields for XYZ, each differently.
func propertyNames(fields []string) []string {
	names, taken := make([]string, len(fields)), map[string]bool{}
	for i, field := range fields {
		name := propertySpelling.Replace(field)
		for taken[name] || slices.Contains(takenByReaders, name) {
			name += "_"
		}
		names[i], taken[name] = name, true
	}
	return names
}

// list joins names for a message, which stays short however many there are.
func list(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
