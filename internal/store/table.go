package store

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/roster"
	"github.com/shoal/shoal/internal/turn"
)

// MaxAgents is the most agents that a population holds.
const MaxAgents = 1 << 30

var (
	// ErrFull reports an agent more than a population can hold.
	ErrFull = errors.New("population is full")
	// ErrNoAgent reports an id that is not in the population.
	ErrNoAgent = errors.New("no such agent")
	// ErrBusy reports a call that would pull a population from under the step that is running over it.
	ErrBusy = errors.New("population is in a step")
)

// Table is the part of a population that does not depend on the agent's type.
//
// Its agents lie either in columns, which suits rules, or in one array of structs, the records, which suits agents that
// act in a random order. It changes layout when a step needs the other, so a model of one kind never pays for that.
type Table struct {
	name   string
	leaves []layout.Leaf
	sizes  []uintptr // Of each leaf.
	size   uintptr   // Of an agent.

	roster roster.Roster
	nextID uint64
	limit  int // The most rows there may be.

	inRecords  bool
	columns    []unsafe.Pointer
	columnRoom int
	records    unsafe.Pointer
	recordRoom int
	borrowed   bool
	exposed    bool   // A modeller has had the columns, and may have kept them.
	lent       []lent // By leaf.
	touched    byte   // Keeps the loads of Prefetch from being compiled away.

	lease          lease
	halfWritten    bool    // A rule is writing its results straight into the columns.
	born           uint64  // The first id given under the lease.
	moves, movedTo int     // How many agents have moved into a gap, and the last such gap.
	gaps           []int32 // Rows vacated under a lease of the records.

	tracked bool
	slots   []int32 // Each row's slot in the space, if tracked.
	stale   bool    // Columns were handed out since the space last saw them.
}

// Name returns the population's name.
func (t *Table) Name() string { return t.name }

// Len returns the number of agents.
func (t *Table) Len() int { return len(t.roster.IDs) - len(t.gaps) }

// IDs returns the id in each row. The slice is read-only, and valid until the population changes. While an agent step is
// running over the population, the rows of agents removed in it hold zero.
func (t *Table) IDs() []uint64 { return t.roster.IDs }

// Row returns the row of the agent with that id.
func (t *Table) Row(id uint64) (row int, ok bool) { return t.roster.Row(id) }

// NextID returns the id that the next agent will get. All ids given so far are below it.
func (t *Table) NextID() uint64 { return t.nextID }

// IsExposed reports whether anyone but the engine may hold the columns.
func (t *Table) IsExposed() bool { return t.exposed }

// Leaves describes the columns. The caller must not change it.
func (t *Table) Leaves() []layout.Leaf { return t.leaves }

// Pointers returns the start of each column, in the order of Leaves. They are valid for as long as a [Column] is.
func (t *Table) Pointers() []unsafe.Pointer {
	t.refuse(t.lease == recordLease, "its columns cannot be had: use Get or All")
	t.toColumns()
	if t.tracked {
		t.stale = true
	}
	return t.columns
}

func (t *Table) bytes(leaf int) []byte {
	return unsafe.Slice((*byte)(t.columns[leaf]), t.rows()*int(t.sizes[leaf]))
}

func (t *Table) rows() int { return len(t.roster.IDs) }

func (t *Table) cell(leaf, row int) unsafe.Pointer {
	return unsafe.Add(t.columns[leaf], uintptr(row)*t.sizes[leaf])
}

func (t *Table) refuse(busy bool, what string) {
	if busy {
		panic(t.errBusy(what))
	}
}

func (t *Table) errBusy(what string) error { return fmt.Errorf("%s: %w, so %s", t.name, ErrBusy, what) }

func (t *Table) errHalfWritten() error {
	return t.errBusy("its agents cannot be read: make the population a field of the rule, or send messages")
}

// makeRoom readies the current layout for n more rows.
func (t *Table) makeRoom(n int) error {
	rows := t.rows()
	switch {
	case n < 0:
		return fmt.Errorf("%s: cannot add %d agents", t.name, n)
	case n > t.limit-rows:
		return fmt.Errorf("%s: %w: it has %d agents, %d more were asked for, and the limit is %d", t.name, ErrFull, rows, n, t.limit)
	case t.nextID+uint64(n) > 1<<turn.IDBits:
		return fmt.Errorf("%s: %w: it has used all 2^%d ids", t.name, ErrFull, turn.IDBits)
	}
	if rows+n > t.room() {
		if err := memory.Check(t.roomFor(rows+n, rows), t.size+8); err != nil {
			return fmt.Errorf("%s: %d agents: %w", t.name, rows+n, err)
		}
	}
	t.grow(rows+n, rows)
	if rows+n > cap(t.roster.IDs) {
		t.roster.IDs = append(make([]uint64, 0, t.roomFor(rows+n, rows)), t.roster.IDs...)
	}
	if t.tracked {
		t.slots = slices.Grow(t.slots, cap(t.roster.IDs)-rows)
	}
	return nil
}

// grow makes the current layout hold that many rows, and keeps the first of them.
func (t *Table) grow(rows, keep int) {
	switch {
	case t.inRecords && rows > t.recordRoom:
		t.recordRoom = t.roomFor(rows, t.recordRoom)
		t.records = reallocate(t.records, t.size, keep, t.recordRoom)
	case !t.inRecords && rows > t.columnRoom:
		t.columnRoom = t.roomFor(rows, t.columnRoom)
		for i, size := range t.sizes {
			t.columns[i] = reallocate(t.columns[i], size, keep, t.columnRoom)
		}
	}
}

// roomFor doubles small arrays and grows large ones by a quarter. One large addition gets no more than it needs.
func (t *Table) roomFor(rows, had int) int {
	return min(max(rows, 16, had+max(had/4, min(had, 1<<16))), t.limit)
}

func reallocate(old unsafe.Pointer, size uintptr, keep, room int) unsafe.Pointer {
	fresh := unsafe.Pointer(unsafe.SliceData(make([]uint64, room*int(size)/8+1)))
	copy(unsafe.Slice((*byte)(fresh), keep*int(size)), unsafe.Slice((*byte)(old), keep*int(size)))
	return fresh
}

func (t *Table) toColumns() {
	if !t.inRecords {
		return
	}
	t.mustFit(t.columnRoom)
	t.inRecords = false
	t.grow(t.rows(), 0)
	t.transpose(func(leaf layout.Leaf, column, records unsafe.Pointer, n int) {
		leaf.Extract(column, records, t.size, n)
	})
}

func (t *Table) toRecords() {
	if t.inRecords {
		return
	}
	t.mustFit(t.recordRoom)
	t.inRecords = true
	t.grow(t.rows(), 0)
	t.transpose(func(leaf layout.Leaf, column, records unsafe.Pointer, n int) { leaf.Inject(records, column, t.size, n) })
}

// mustFit panics unless memory holds the agents in the other layout, which has that much room.
func (t *Table) mustFit(room int) {
	if t.rows() > room {
		if err := memory.Check(t.roomFor(t.rows(), room), t.size); err != nil {
			panic(fmt.Errorf("%s: %w", t.name, err))
		}
	}
}

// transpose goes in blocks, so that the records stay in cache from one leaf to the next.
func (t *Table) transpose(move func(leaf layout.Leaf, column, records unsafe.Pointer, n int)) {
	const block = 512
	for row := 0; row < t.rows(); row += block {
		for i, leaf := range t.leaves {
			move(leaf, t.cell(i, row), unsafe.Add(t.records, uintptr(row)*t.size), min(block, t.rows()-row))
		}
	}
}

func (t *Table) readColumns(agent unsafe.Pointer, row int) {
	leaves, columns := t.leaves[:len(t.sizes)], t.columns[:len(t.sizes)]
	for i, size := range t.sizes {
		copyNumber(unsafe.Add(agent, leaves[i].Offset), unsafe.Add(columns[i], uintptr(row)*size), size)
	}
}

func (t *Table) writeColumns(row int, agent unsafe.Pointer) {
	leaves, columns := t.leaves[:len(t.sizes)], t.columns[:len(t.sizes)]
	for i, size := range t.sizes {
		copyNumber(unsafe.Add(columns[i], uintptr(row)*size), unsafe.Add(agent, leaves[i].Offset), size)
	}
}

func copyNumber(dst, src unsafe.Pointer, size uintptr) {
	switch size {
	case 4:
		*(*uint32)(dst) = *(*uint32)(src)
	case 8:
		*(*uint64)(dst) = *(*uint64)(src)
	case 1:
		*(*uint8)(dst) = *(*uint8)(src)
	case 2:
		*(*uint16)(dst) = *(*uint16)(src)
	default:
		*(*[2]uint64)(dst) = *(*[2]uint64)(src)
	}
}
