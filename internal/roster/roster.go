// Package roster finds the row of an id.
package roster

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/internal/memory"
)

// Roster holds an id for each row, or zero for a vacant one, and finds the row of an id. Its zero value is empty.
//
// The index behind [Roster.Row] is built at the first look-up, so those who never look pay nothing. It is a chained hash
// table whose links are rows: 8 to 20 bytes a row, however many ids have come and gone.
type Roster struct {
	// IDs holds the id in each row. After changing it other than through the methods, call [Roster.Forget].
	IDs []uint64

	indexed  atomic.Bool
	building sync.Mutex
	heads    []int32 // For each bucket, its first row plus one.
	next     []int32 // For each row, the next row in its bucket plus one.
	bits     uint8   // len(heads) is 1<<bits.
}

// Row returns the row that holds id. Several goroutines may call it at once.
func (r *Roster) Row(id uint64) (row int, ok bool) {
	if !r.indexed.Load() {
		r.buildOnce()
	}
	at := r.heads[r.bucket(id)]
	for at != 0 && r.IDs[at-1] != id {
		at = r.next[at-1]
	}
	return int(at - 1), at != 0
}

// Push adds a row that holds id.
func (r *Roster) Push(id uint64) {
	r.IDs = append(r.IDs, id)
	switch {
	case !r.indexed.Load():
	case len(r.IDs) > len(r.heads):
		r.Forget()
	default:
		r.next = append(r.next, 0)
		r.link(len(r.IDs) - 1)
	}
}

// Fill puts id in a vacant row.
func (r *Roster) Fill(row int, id uint64) {
	r.IDs[row] = id
	if r.indexed.Load() {
		r.link(row)
	}
}

// Vacate empties a row that holds an id.
func (r *Roster) Vacate(row int) {
	if r.indexed.Load() {
		*r.linkTo(row) = r.next[row]
	}
	r.IDs[row] = 0
}

// Clear drops every row, and keeps the capacity.
func (r *Roster) Clear() {
	r.IDs = r.IDs[:0]
	r.Forget()
}

// Pop drops the last row, which is vacant.
func (r *Roster) Pop() {
	r.IDs = r.IDs[:len(r.IDs)-1]
	if r.indexed.Load() {
		r.next = r.next[:len(r.IDs)]
	}
}

// Forget follows a change to ids that the index has not seen.
func (r *Roster) Forget() { r.indexed.Store(false) }

// bucket keeps consecutive ids in consecutive buckets, where they never collide, and gives each lap of the table an
// offset of its own, so that survivors at a regular stride do not collide either.
func (r *Roster) bucket(id uint64) uint64 {
	return (id + (id>>(r.bits&63))*0x9E3779B97F4A7C15>>32) & uint64(len(r.heads)-1)
}

func (r *Roster) link(row int) {
	head := &r.heads[r.bucket(r.IDs[row])]
	r.next[row], *head = *head, int32(row+1)
}

func (r *Roster) linkTo(row int) *int32 {
	link := &r.heads[r.bucket(r.IDs[row])]
	for int(*link) != row+1 {
		link = &r.next[*link-1]
	}
	return link
}

func (r *Roster) buildOnce() {
	r.building.Lock()
	defer r.building.Unlock()
	if r.indexed.Load() {
		return
	}
	// Small tables are kept sparse, where the memory is nothing and a collision is a mispredicted branch.
	n := len(r.IDs)
	r.bits = uint8(bits.Len(uint(max(min(4*n, 1<<16), n+n/4, 15))))
	r.heads, r.next = memory.Resize(r.heads, 1<<r.bits), memory.Resize(r.next, n)
	clear(r.heads)
	for row, id := range r.IDs {
		if id != 0 {
			r.link(row)
		}
	}
	r.indexed.Store(true)
}
