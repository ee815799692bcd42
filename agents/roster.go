package agents

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// Roster holds an id for each row, or zero for a vacant one, and finds the row of an id. Its zero value is empty.
//
// The index behind [Roster.Row] is built at the first look-up, so those who never look pay nothing. It is a chained hash
// table whose links are rows: 8 to 20 bytes a row, however many ids have come and gone.
type Roster struct {
	ids []uint64

	indexed  atomic.Bool
	building sync.Mutex
	heads    []int32 // For each bucket, its first row plus one.
	next     []int32 // For each row, the next row in its bucket plus one.
	bits     uint8   // len(heads) is 1<<bits.
}

// IDs returns the id in each row. The caller must not change them.
func (r *Roster) IDs() []uint64 { return r.ids }

// Row returns the row that holds id. Several goroutines may call it at once.
func (r *Roster) Row(id uint64) (row int, ok bool) {
	if !r.indexed.Load() {
		r.buildOnce()
	}
	at := r.heads[r.bucket(id)]
	for at != 0 && r.ids[at-1] != id {
		at = r.next[at-1]
	}
	return int(at - 1), at != 0
}

// Push adds a row that holds id.
func (r *Roster) Push(id uint64) {
	r.ids = append(r.ids, id)
	switch {
	case !r.indexed.Load():
	case len(r.ids) > len(r.heads):
		r.forget()
	default:
		r.next = append(r.next, 0)
		r.link(len(r.ids) - 1)
	}
}

// Fill puts id in a vacant row.
func (r *Roster) Fill(row int, id uint64) {
	r.ids[row] = id
	if r.indexed.Load() {
		r.link(row)
	}
}

// Vacate empties a row that holds an id.
func (r *Roster) Vacate(row int) {
	if r.indexed.Load() {
		*r.linkTo(row) = r.next[row]
	}
	r.ids[row] = 0
}

// Clear drops every row, and keeps the capacity.
func (r *Roster) Clear() {
	r.ids = r.ids[:0]
	r.forget()
}

// pop drops the last row, which is vacant.
func (r *Roster) pop() {
	r.ids = r.ids[:len(r.ids)-1]
	if r.indexed.Load() {
		r.next = r.next[:len(r.ids)]
	}
}

// forget follows a change to ids that the index has not seen.
func (r *Roster) forget() { r.indexed.Store(false) }

// bucket keeps consecutive ids in consecutive buckets, where they never collide, and gives each lap of the table an
// offset of its own, so that survivors at a regular stride do not collide either.
func (r *Roster) bucket(id uint64) uint64 {
	return (id + (id>>(r.bits&63))*0x9E3779B97F4A7C15>>32) & uint64(len(r.heads)-1)
}

func (r *Roster) link(row int) {
	head := &r.heads[r.bucket(r.ids[row])]
	r.next[row], *head = *head, int32(row+1)
}

func (r *Roster) linkTo(row int) *int32 {
	link := &r.heads[r.bucket(r.ids[row])]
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
	n := len(r.ids)
	r.bits = uint8(bits.Len(uint(max(min(4*n, 1<<16), n+n/4, 15))))
	r.heads, r.next = resized(r.heads, 1<<r.bits), resized(r.next, n)
	clear(r.heads)
	for row, id := range r.ids {
		if id != 0 {
			r.link(row)
		}
	}
	r.indexed.Store(true)
}

// resized returns a slice of length n and any content, in the memory of s if that is large enough.
func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, cap(s)+cap(s)/4))
	}
	return s[:n]
}
