package codec

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
)

// preambleMark stands where a state without a preamble has the count of its first slice, which is never so large.
const preambleMark = math.MaxUint64

// WritePreamble starts a state with the settings that its owner was made with, such as a radius or a box.
func WritePreamble[T any](w io.Writer, settings T) error {
	if err := binary.Write(w, binary.LittleEndian, uint64(preambleMark)); err != nil {
		return err
	}
	return WriteValue(w, settings)
}

// ReadPreamble returns the settings that a state starts with, and the rest of it. The states of format 1 have none, and
// get the current settings.
func ReadPreamble[T any](r io.Reader, current T) (settings T, rest io.Reader, err error) {
	var first [8]byte
	if _, err := io.ReadFull(r, first[:]); err != nil {
		return current, nil, unexpected(err)
	}
	if binary.LittleEndian.Uint64(first[:]) != preambleMark {
		return current, io.MultiReader(bytes.NewReader(first[:]), r), nil
	}
	settings, err = ReadValue[T](r)
	return settings, r, err
}
