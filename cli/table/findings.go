package table

import "github.com/shoal/shoal/cli/internal/spelling"

// IDs returns the ids of the agents that [Read] returned last, or nil if the table gives them none that they can keep.
func (r *Reader) IDs() []uint64 { return r.lastIDs }

// NextID returns the least id that a newborn may take without being mistaken for an agent that has died. It lies above
// each whole number in the fields read so far that could be an id. It is 0 for a table without ids.
func (r *Reader) NextID() uint64 {
	if !r.hasIDs {
		return 0
	}
	return r.idRange.mentioned + 1
}

// Len returns the number of agents in the table, in all populations. It is known after the first [Read].
func (r *Reader) Len() int { return r.rows }

// Spread returns how far apart the outermost of the positions read so far lie, along each axis.
func (r *Reader) Spread() (lengths [3]float64) {
	for axis, extent := range r.extent {
		lengths[axis] = extent.most - extent.least
	}
	return lengths
}

// Has reports whether the table gave a field to every population read so far that has it.
func (r *Reader) Has(field string) bool {
	if r.usable() != nil || r.sheet == nil {
		return false
	}
	key := spelling.Key(field)
	inHeader := len(r.sheet.byKey[key]) > 0
	if given, known := r.given[key]; known {
		return given && (inHeader || !r.file.fieldsOnly() || r.sheet.frame != nil)
	}
	return inHeader
}

// Unplaced reports whether the agents that [Read] returned last have a position, and the table gives none of it.
func (r *Reader) Unplaced() bool {
	return len(r.populations) > 0 && len(r.populations[len(r.populations)-1].unplaced) > 0
}
