package shoalimpl

import "reflect"

// Kernel is a compiled rule. shoalgen writes it, and gives the rule a method, ShoalKernel, that returns it.
//
// A kernel knows no memory layout. It names what it reads and writes by paths, as package internal/slot defines them.
// They start with r for the rule or c for the step.Ctx: "r.Flock.#sorted". The executor follows them at each step.
type Kernel struct {
	Rule  reflect.Type // The pointer type that was compiled. A type that embeds it runs as plain Go.
	Agent reflect.Type
	Stale error // From [Stamp.Check].

	Words   []Word   // The contents of Frame.Words.
	Views   []Access // The contents of Frame.Views.
	Sites   []Site   // The neighbour loops, in the order of Frame.Tiles.
	OrderBy []string // The agent's fields that are the first loop's position, or none.
	Locator *Kernel  // If no fields are, it writes that position and nothing else.
	Scratch int      // The size of Frame.Scratch.

	Portable     func(*Frame)
	AVX2, AVX512 func(*Frame) Status
}

// Word is a number or bool that all agents share, or the length of a slice.
type Word struct {
	Path string
	Kind reflect.Kind
	High bool // Whether it is the upper half of 64 bits.
}

// Access is one number in each element of a slice, or in each agent.
type Access struct {
	Use  Use
	Path string // The slice. Empty for the agents.
	Leaf string // The path from an element to the number.
	Kind reflect.Kind
	// Sites lists the loops whose candidates index the slice without a bounds check.
	Sites []int
	Axis  int // For WritePosition.
}

// Use says how a kernel uses an [Access].
type Use uint8

// The uses of a view. All but Table go by row.
const (
	Table Use = iota
	Read
	Write
	ReadID
	WriteDead
	WritePosition
)

// Site is a neighbour loop.
type Site struct {
	Path string // The index that is searched.
	Cost int    // For Tile.Cost.
}
