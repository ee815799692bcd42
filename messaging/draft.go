package messaging

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/step"
)

// draft is the part that all writing ports share: a place for one message from each row of the running step.
//
// A port's Begin calls begin, and then begin on a [tail] for each further column that its list has. End does the same
// with end. If it then finds fault with what was written, it truncates the list to base.
type draft[M any] struct {
	sent step.Column[bool]
	msgs tail[M]

	base     int    // The list's length before this port's messages.
	borrowed bool   // The columns are the list's spare capacity, so that publishing them copies nothing.
	keep     []bool // After end: sent, or nil if every row sent.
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
	if bytes.IndexByte(bytesOf(d.sent), 0) >= 0 {
		d.keep = d.sent
	}
	list.nameSenders()
	d.msgs.end(&list.msgs, d.keep)

	list.senders = slices.Grow(list.senders, len(s.IDs))
	d.signing = signing{s, list.senders[d.base:][:len(s.IDs)]}
	s.Pool.Do(blocks(len(s.IDs)), &d.signing)
	list.senders = appendKept(list.senders, d.signing.senders, d.keep)
	d.signing = signing{}
	return nil
}

func (t *tail[T]) end(list *[]T, keep []bool) { *list = appendKept(*list, t.col, keep) }

// appendKept appends the values whose flag is set, or all if keep is nil. They may lie in list's spare capacity.
func appendKept[T any](list, values []T, keep []bool) []T {
	list = slices.Grow(list, len(values))
	to := list[len(list):][:len(values)]
	if keep == nil {
		if len(to) > 0 && &to[0] != &values[0] {
			copy(to, values)
		}
		return list[:len(list)+len(to)]
	}
	n := 0
	for i, flag := range bytesOf(keep)[:len(values)] {
		to[n] = values[i]
		n += int(flag)
	}
	return list[:len(list)+n]
}

// signing writes each row's sender.
type signing struct {
	scope   *step.Scope
	senders []uint64
}

func (j *signing) Task(_, task int) {
	ids, tag := block(j.scope.IDs, task), step.Sender(j.scope.Population, 0)
	senders := block(j.senders, task)[:len(ids)]
	if tag == 0 {
		copy(senders, ids)
		return
	}
	for i, id := range ids {
		senders[i] = tag | id
	}
}

// blame names the agent that sent message i.
func (s *store[M]) blame(i int, err error) error {
	return &step.AgentError{ID: s.senders[i] & (1<<step.IDBits - 1), Cause: err}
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
