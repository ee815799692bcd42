package shoalimpl

import "unsafe"

// ABI numbers the conventions between generated code and the executor. Raise it when one changes in a way that generated
// code does not show, such as the meaning of a field. It is part of [Version], which notices all else by itself.
const ABI = 3

// Frame is the whole state of a compiled rule on one worker. Assembly cannot call Go, so a kernel is a coroutine: it
// returns a [Status] when it needs something, and a second call carries on from there.
type Frame struct {
	Words   []uint32 // Values that all agents share, in halves where they have 64 bits.
	Views   []View   // Tables, and the block's columns.
	Tiles   []Tile   // One for each neighbour loop.
	Scratch []byte   // Spilled values; aligned to 64 bytes.

	Sizes  []uint8 // The lanes in use in each tile of the block.
	Tile   int     // The running tile's index in Sizes.
	Row    int     // The running tile's first row in the block.
	End    int     // The row at which the kernel stops.
	Resume int     // Where assembly carries on; 0 starts a block.
	Budget int     // Operations left before the kernel must pause.

	Host Host
}

// Host serves the portable twin, which calls where assembly would return. Its methods panic to stop the kernel.
type Host interface {
	Ask(site int)
	Pause()
}

// Status says why assembly returned. A value from 0 up asks for an answer in that element of Frame.Tiles.
type Status int

// The reasons other than a question.
const (
	Done   Status = -1 - iota // The block is finished.
	Paused                    // The budget is spent.
	Failed                    // An agent of the running tile would panic. Nothing of that tile is stored.
)

// Budget is the number of vector operations in one call to assembly: about 100 µs.
const Budget = 200_000

// View locates one number in each element of a slice.
type View struct {
	Base   unsafe.Pointer // The number in element 0.
	Len    int
	Stride int
}

// MaxTableBytes is the size of the largest slice that a kernel can index, since its lanes hold 32-bit offsets.
const MaxTableBytes = 1<<31 - 1
