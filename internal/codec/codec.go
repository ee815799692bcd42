// Package codec writes and reads numbers in the form that checkpoints hold.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/shoal/shoal/internal/layout"
)

// ErrCorrupt reports saved state that no version of the writer could have produced.
var ErrCorrupt = errors.New("corrupt state")

// codecBlock is how many bytes are converted at once, and the least that a reader allocates before bytes arrive.
const codecBlock = 1 << 16

// WriteSlice writes a 64-bit count and then each value's [Leaves], little-endian and without padding. An int, uint or
// uintptr takes 64 bits on every platform.
func WriteSlice[T any](w io.Writer, values []T) error { return WriteValues(w, reflect.ValueOf(values)) }

// ReadSlice reads what [WriteSlice] wrote into a new slice, and refuses more than limit values. It takes memory only as
// bytes arrive.
func ReadSlice[T any](r io.Reader, limit int) ([]T, error) {
	values, err := ReadValues(r, reflect.TypeFor[T](), limit)
	if err != nil {
		return nil, err
	}
	return values.Interface().([]T), nil
}

// WriteValue writes one value, as a slice of one.
func WriteValue[T any](w io.Writer, value T) error { return WriteSlice(w, []T{value}) }

// ReadValue reads what [WriteValue] wrote.
func ReadValue[T any](r io.Reader) (value T, err error) {
	values, err := ReadSlice[T](r, 1)
	if err != nil {
		return value, err
	}
	if len(values) == 0 {
		return value, fmt.Errorf("%w: a %T is missing", ErrCorrupt, value)
	}
	return values[0], nil
}

// WriteValues is [WriteSlice] for a slice whose type is known only at run time.
func WriteValues(w io.Writer, slice reflect.Value) error {
	c, err := newCodec(slice.Type().Elem())
	if err != nil {
		return err
	}
	if err := binary.Write(w, binary.LittleEndian, uint64(slice.Len())); err != nil || c.packed == 0 {
		return err
	}
	memory := bytesOf(slice)
	if c.verbatim {
		_, err := w.Write(memory)
		return err
	}
	var block []byte
	for ; len(memory) > 0; memory = memory[c.size:] {
		if block = c.pack(block, memory); len(block) >= codecBlock || len(memory) == c.size {
			if _, err := w.Write(block); err != nil {
				return err
			}
			block = block[:0]
		}
	}
	return nil
}

// ReadValues is [ReadSlice] for an element type that is known only at run time.
func ReadValues(r io.Reader, elem reflect.Type, limit int) (reflect.Value, error) {
	c, err := newCodec(elem)
	if err != nil {
		return reflect.Value{}, err
	}
	var claimed uint64
	if err := binary.Read(r, binary.LittleEndian, &claimed); err != nil {
		return reflect.Value{}, unexpected(err)
	}
	if claimed > uint64(max(limit, 0)) {
		return reflect.Value{}, fmt.Errorf("%w: %d values of type %s, where at most %d fit", ErrCorrupt, claimed, elem, limit)
	}
	count, typ := int(claimed), reflect.SliceOf(elem)
	if c.packed == 0 {
		return reflect.MakeSlice(typ, count, count), nil
	}
	slice := reflect.MakeSlice(typ, 0, 0)
	for have := 0; have < count; have = slice.Len() {
		size := have + min(count-have, 3*min(have, count/3)+codecBlock/c.packed+1)
		grown := reflect.MakeSlice(typ, size, size)
		reflect.Copy(grown, slice)
		if err := c.read(r, bytesOf(grown)[have*c.size:]); err != nil {
			return reflect.Value{}, unexpected(err)
		}
		slice = grown
	}
	return slice, nil
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// codec converts between a type's form in memory and its saved form.
type codec struct {
	words        []word
	size, packed int  // A value's bytes in memory, and saved.
	verbatim     bool // The two forms are the same.
	bools        bool
}

// word is a number inside a value.
type word struct {
	offset, size, packed int
	kind                 reflect.Kind
}

func newCodec(t reflect.Type) (codec, error) {
	leaves, err := layout.Leaves(t)
	if err != nil {
		return codec{}, fmt.Errorf("a %s cannot be saved: %w", t, err)
	}
	c := codec{size: int(t.Size()), verbatim: !cpu.IsBigEndian}
	for _, leaf := range leaves {
		size := int(leaf.Type.Size())
		w := word{int(leaf.Offset), size, size, leaf.Type.Kind()}
		switch w.kind {
		case reflect.Int, reflect.Uint, reflect.Uintptr:
			w.packed = 8
		case reflect.Bool:
			c.bools = true
		case reflect.Complex64, reflect.Complex128:
			w.size, w.packed = size/2, size/2
			c.add(w)
			w.offset += w.size
		}
		c.add(w)
	}
	c.verbatim = c.verbatim && c.packed == c.size
	return c, nil
}

func (c *codec) add(w word) {
	c.verbatim = c.verbatim && w.offset == c.packed && w.size == w.packed
	c.words = append(c.words, w)
	c.packed += w.packed
}

// shift returns the place, in bits, of the word's byte i in memory.
func (w word) shift(i int) int {
	if cpu.IsBigEndian {
		return 8 * (w.size - 1 - i)
	}
	return 8 * i
}

// widen extends the word's bits to 64.
func (w word) widen(bits uint64) uint64 {
	spare := 64 - 8*w.size
	if w.kind == reflect.Int {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

// pack appends the saved form of the value at the start of memory.
func (c *codec) pack(block, memory []byte) []byte {
	for _, w := range c.words {
		var bits uint64
		for i, b := range memory[w.offset:][:w.size] {
			bits |= uint64(b) << w.shift(i)
		}
		block = binary.LittleEndian.AppendUint64(block, w.widen(bits))[:len(block)+w.packed]
	}
	return block
}

// unpack is the inverse of pack.
func (c *codec) unpack(memory, block []byte) error {
	for _, w := range c.words {
		var bits uint64
		for i, b := range block[:w.packed] {
			bits |= uint64(b) << (8 * i)
		}
		if bits != w.widen(bits) || w.kind == reflect.Bool && bits > 1 {
			return fmt.Errorf("%w: %#x is no %s on this platform", ErrCorrupt, bits, w.kind)
		}
		for i := range w.size {
			memory[w.offset+i] = byte(bits >> w.shift(i))
		}
		block = block[w.packed:]
	}
	return nil
}

// read fills memory with values.
func (c *codec) read(r io.Reader, memory []byte) error {
	if c.verbatim && !c.bools {
		_, err := io.ReadFull(r, memory)
		return err
	}
	buffer := make([]byte, min(len(memory)/c.size, codecBlock/c.packed+1)*c.packed)
	for len(memory) > 0 {
		block := buffer[:min(len(buffer)/c.packed, len(memory)/c.size)*c.packed]
		if _, err := io.ReadFull(r, block); err != nil {
			return err
		}
		for ; len(block) > 0; memory, block = memory[c.size:], block[c.packed:] {
			if err := c.unpack(memory, block); err != nil {
				return err
			}
		}
	}
	return nil
}
