package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/turn"
)

// SaveState implements [step.State]. It writes the next id, the ids, each column, and the space if there is one.
func (p *Population[A]) SaveState(w io.Writer) error {
	if p.lease != noLease {
		return p.errBusy("it cannot be saved")
	}
	if err := p.Sync(); err != nil {
		return err
	}
	p.toColumns()
	if err := codec.WriteValue(w, p.nextID); err != nil {
		return err
	}
	if err := codec.WriteSlice(w, p.roster.IDs); err != nil {
		return err
	}
	for i, leaf := range p.leaves {
		if err := codec.WriteValues(w, reflect.SliceAt(leaf.Type, p.columns[i], p.rows())); err != nil {
			return err
		}
	}
	if p.tracked {
		return p.space.SaveState(w)
	}
	return nil
}

// LoadState implements [step.State]. The agents change only if all was read.
func (p *Population[A]) LoadState(r io.Reader) error {
	if p.lease != noLease {
		return p.errBusy("it cannot be loaded")
	}
	nextID, ids, err := p.readIDs(r)
	if err != nil {
		return fmt.Errorf("%s: %w", p.name, err)
	}
	columns := make([]unsafe.Pointer, len(p.leaves))
	for i, leaf := range p.leaves {
		column, err := codec.ReadValues(r, leaf.Type, len(ids))
		if err == nil && column.Len() != len(ids) {
			err = fmt.Errorf("%w: %d values for %d agents", codec.ErrCorrupt, column.Len(), len(ids))
		}
		if err != nil {
			return fmt.Errorf("column %s of %s: %w", leaf.Name, p.name, err)
		}
		columns[i] = column.UnsafePointer()
	}
	if p.tracked {
		if err := p.loadSpace(r, ids); err != nil {
			return fmt.Errorf("the space of %s: %w", p.name, err)
		}
	}
	p.nextID, p.inRecords, p.stale = nextID, false, p.tracked
	p.roster.Forget()
	if len(ids) > p.columnRoom { // Otherwise the columns stay where a rule's table or a lender knows them.
		p.roster.IDs, p.columns, p.columnRoom = ids, columns, len(ids)
		return nil
	}
	p.roster.IDs = append(p.roster.IDs[:0], ids...)
	for i, column := range columns {
		to := p.bytes(i)
		copy(to, unsafe.Slice((*byte)(column), len(to)))
	}
	return nil
}

func (t *Table) readIDs(r io.Reader) (nextID uint64, ids []uint64, err error) {
	if nextID, err = codec.ReadValue[uint64](r); err != nil {
		return 0, nil, err
	}
	if nextID == 0 || nextID > 1<<turn.IDBits {
		return 0, nil, fmt.Errorf("%w: the next id is %d", codec.ErrCorrupt, nextID)
	}
	if ids, err = codec.ReadSlice[uint64](r, t.limit); err != nil {
		return 0, nil, err
	}
	if err := checkIDs(ids, nextID); err != nil {
		return 0, nil, fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
	}
	return nextID, ids, nil
}

// loadSpace loads the space, and finds the slots of ids in it. If they are not its agents, it is put back as it was.
func (p *Population[A]) loadSpace(r io.Reader, ids []uint64) error {
	var before bytes.Buffer
	if err := p.space.SaveState(&before); err != nil {
		return err
	}
	if err := p.space.LoadState(r); err != nil {
		return err
	}
	if p.findSlots(ids); p.space.Len() == len(ids) && !slices.Contains(p.slots, unplaced) {
		return nil
	}
	err := p.space.LoadState(&before)
	p.findSlots(p.roster.IDs)
	return errors.Join(fmt.Errorf("%w: it does not hold the same agents", codec.ErrCorrupt), err)
}

func (p *Population[A]) findSlots(ids []uint64) {
	p.slots = memory.Resize(p.slots, len(ids))
	for row, id := range ids {
		slot, ok := p.space.Slot(id)
		if !ok {
			slot = unplaced
		}
		p.slots[row] = slot
	}
}
