package messaging

import (
	"bytes"
	"errors"

	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/step"
)

// outbox is the part that all writing ports share: a place for one message from each row of the running step.
//
// A port's Begin calls begin, and then begin on an [outColumn] for each further column that its list has. End does the
// same with end. If it then finds fault with what was written, or is undone, it truncates the list to base.
type outbox[M any] struct {
	_ struct{} `shoal:"-"` // Nothing here outlasts a step.

	sent outColumn[bool] `slot:"sent"`
	msgs outColumn[M]    `slot:"message"`

	base     int     // The list's length before this port's messages.
	borrowed bool    // The columns are the list's spare capacity, so that publishing them copies nothing.
	keep     []int32 // After end: the rows that sent, or nil if all did.
	keepRoom outColumn[int32]
	senders  senderJob
}

// outColumn holds a value for each row of the running step.
type outColumn[T any] struct {
	_ struct{} `shoal:"-"` // Nothing here outlasts a step.

	rows  step.Column[T] `slot:"rows"`
	own   []T            // For when it does not borrow the list's capacity.
	owner *outColumn[T]  // Whose memory own is: the copy of a used port must not share it.
}

func (o *outbox[M]) begin(list *store[M], s *step.Scope) error {
	rows := len(s.IDs)
	if err := list.admit(rows); err != nil {
		return err
	}
	clear(o.sent.resize(rows))
	o.base, o.borrowed, list.lent = len(list.msgs), !list.lent, true
	o.msgs.begin(&list.msgs, rows, o.borrowed)
	return nil
}

func (c *outColumn[T]) begin(list *[]T, rows int, borrow bool) {
	if borrow {
		*list = buffer.Grow(*list, rows)
		c.rows = (*list)[len(*list):][:rows]
	} else {
		c.resize(rows)
	}
}

// resize gives the column that many rows, of any contents, in its own memory.
func (c *outColumn[T]) resize(rows int) []T {
	if c.owner != c {
		c.own, c.owner = nil, c
	}
	c.own = buffer.Resize(c.own, rows)
	c.rows = c.own
	return c.own
}

var errDirectOutput = errors.New("list was written to directly, during a step that writes it through a port")

// end appends the messages that were sent, and their senders, in row order.
func (o *outbox[M]) end(list *store[M], s *step.Scope) error {
	sent := o.sent.rows
	// The columns are about to be the list's messages, so an Emit outside a step must not reach them.
	o.sent.rows, list.lent = nil, false
	if o.borrowed && len(list.msgs) != o.base {
		return errDirectOutput
	}
	if err := list.admit(len(sent)); err != nil {
		return err
	}
	o.base, o.keep = len(list.msgs), nil
	if bytes.IndexByte(buffer.Bytes(sent), 0) >= 0 {
		o.keep = flaggedRows(o.keepRoom.resize(len(sent)), sent)
	}
	list.padSenders()
	o.msgs.end(&list.msgs, o.keep)

	list.senders = buffer.Grow(list.senders, len(s.IDs))[:len(list.msgs)]
	o.senders = senderJob{s, o.keep, list.senders[o.base:]}
	s.Pool.Do(block.Count(len(o.senders.senders)), &o.senders)
	o.senders = senderJob{}
	return nil
}

// flaggedRows lists the rows whose flag is set, in rows, which has room for all.
func flaggedRows(rows []int32, flags []bool) []int32 {
	n := 0
	if set := buffer.Bytes(flags); bytes.Count(set, []byte{1}) > len(set)/8 {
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
func (c *outColumn[T]) end(list *[]T, keep []int32) {
	*list = buffer.Grow(*list, len(c.rows))
	to := (*list)[len(*list):][:len(c.rows)]
	if keep != nil {
		to = to[:len(keep)]
		countsort.Gather(to, c.rows, keep)
	} else if len(to) > 0 && &to[0] != &c.rows[0] {
		copy(to, c.rows)
	}
	*list = (*list)[:len(*list)+len(to)]
}

// senderJob writes the senders of an outbox's messages.
type senderJob struct {
	scope   *step.Scope
	keep    []int32
	senders []uint64
}

func (j *senderJob) Task(_, task int) {
	senders := block.Of(j.senders, task)
	if j.keep == nil {
		copy(senders, block.Of(j.scope.IDs, task))
	} else {
		countsort.Gather(senders, j.scope.IDs, block.Of(j.keep, task))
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
