package messaging

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/step"
)

// draft is the part that all writing ports share: a place for one message from each row of the running step.
//
// A port's Begin calls begin, and then begin on a [tail] for each further column that its list has. End does the same
// with end. If it then finds fault with what was written, it truncates the list to base.
type draft[M any] struct {
	sent step.Column[bool]
	msgs tail[M]

	base     int     // The list's length before this port's messages.
	borrowed bool    // The columns are the list's spare capacity, so that publishing them copies nothing.
	keep     []int32 // After end: the rows that sent, or nil if all did.
	rows     []int32 // The memory of keep.
	signing  signing
}

// tail is one column of a draft.
type tail[T any] struct {
	col step.Column[T]
	own []T // For when another port has borrowed the list's capacity.
}

func (d *draft[M]) begin(list *store[M], s *step.Scope) error {
	rows := len(s.IDs)
	if err := list.admit(rows); err != nil {
		return err
	}
	d.sent = resize(d.sent, rows)
	clear(d.sent)
	d.base, d.borrowed, list.lent = len(list.msgs), !list.lent, true
	d.msgs.begin(&list.msgs, rows, d.borrowed)
	return nil
}

func (t *tail[T]) begin(list *[]T, rows int, borrow bool) {
	if borrow {
		*list = slices.Grow(*list, rows)
		t.col = (*list)[len(*list):][:rows]
	} else {
		t.own = resize(t.own, rows)
		t.col = t.own
	}
}

var errDirectOutput = errors.New("list was written to directly, during a step that writes it through a port")

// end appends the messages that were sent, and their senders, in row order.
func (d *draft[M]) end(list *store[M], s *step.Scope) error {
	list.lent = false
	if d.borrowed && len(list.msgs) != d.base {
		return errDirectOutput
	}
	if err := list.admit(len(d.sent)); err != nil {
		return err
	}
	d.base, d.keep = len(list.msgs), nil
	if flags := bytesOf(d.sent); bytes.IndexByte(flags, 0) >= 0 {
		d.rows = resize(d.rows, len(flags))
		d.keep = flaggedRows(d.rows, d.sent)
	}
	list.nameSenders()
	d.msgs.end(&list.msgs, d.keep)

	list.senders = slices.Grow(list.senders, len(s.IDs))[:len(list.msgs)]
	d.signing = signing{s, d.keep, list.senders[d.base:]}
	s.Pool.Do(blocks(len(d.signing.senders)), &d.signing)
	d.signing = signing{}
	return nil
}

// flaggedRows lists the rows whose flag is set, in rows, which has room for all.
func flaggedRows(rows []int32, flags []bool) []int32 {
	n := 0
	if set := bytesOf(flags); bytes.Count(set, []byte{1}) > len(set)/8 {
		// Too many to skip between: take no branch.
		for row, flag := range set {
			rows[n] = int32(row)
			n += int(flag)
		}
		return rows[:n]
	}
	for row := layout.NextFlagged(flags, 0); row < len(flags); row = layout.NextFlagged(flags, row+1) {
		rows[n] = int32(row)
		n++
	}
	return rows[:n]
}

// end appends the values of the rows in keep, or all if it is nil. Rows only move forward, so it works in place.
func (t *tail[T]) end(list *[]T, keep []int32) {
	*list = slices.Grow(*list, len(t.col))
	to := (*list)[len(*list):][:len(t.col)]
	if keep != nil {
		to = to[:len(keep)]
		gather(to, t.col, keep)
	} else if len(to) > 0 && &to[0] != &t.col[0] {
		copy(to, t.col)
	}
	*list = (*list)[:len(*list)+len(to)]
}

// signing writes the senders of a draft's messages.
type signing struct {
	scope   *step.Scope
	keep    []int32
	senders []uint64
}

func (j *signing) Task(_, task int) {
	senders := block(j.senders, task)
	if j.keep == nil {
		copy(senders, block(j.scope.IDs, task))
	} else {
		gather(senders, j.scope.IDs, block(j.keep, task))
	}
	if tag := turn.Sender(j.scope.Population, 0); tag != 0 {
		for i := range senders {
			senders[i] |= tag
		}
	}
}

// blame names the agent that sent message i.
func (s *store[M]) blame(i int, err error) error {
	return &step.AgentError{ID: s.senders[i] & (1<<turn.IDBits - 1), Cause: err}
}

// link is the Link of a port. The list may be a nil pointer.
func link[L any, P interface {
	*L
	step.List
}](list P, writes bool) (step.Link, error) {
	if list == nil {
		return step.Link{}, fmt.Errorf("%w: set it from a list's In or Out method", step.ErrUnwired)
	}
	return step.Link{List: list, Writes: writes}, nil
}

// blockSize is the elements in one task of a light pass over a column: enough to repay handing it to a worker.
const blockSize = 1 << 14

func blocks(n int) int { return (n + blockSize - 1) / blockSize }

func block[T any](s []T, task int) []T { return s[task*blockSize : min((task+1)*blockSize, len(s))] }

func bytesOf[T bool | float32](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}
