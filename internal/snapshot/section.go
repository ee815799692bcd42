package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/shoal/shoal/internal/codec"
)

// section holds one leaf of every object of one type, in the objects' order, or else one of the indexes below. A reader
// skips a leaf that the model no longer has, and a leaf with no section keeps its value. See docs/checkpoints.md.
type section struct {
	name string
	form form
	data []byte
	bad  bool // A read has failed.
}

const (
	formIndex form = "index"

	typesIndex   = "types"   // The name of each type.
	objectsIndex = "objects" // For each object: its type, length, key and flag.
	namesIndex   = "names"   // For each root and part in an object: its name and the object.
	mapsIndex    = "maps"    // For each map: its length, and references to its keys and to its values.
)

func writeSections(w io.Writer, sections []*section) error {
	err := codec.WriteValue(w, uint32(len(sections)))
	for _, s := range sections {
		err = errors.Join(err, codec.WriteSlice(w, []byte(s.name)), codec.WriteSlice(w, []byte(s.form)), codec.WriteSlice(w, s.data))
		if err != nil {
			return err
		}
	}
	return err
}

func readSections(r io.Reader) (map[string]*section, error) {
	count, err := codec.ReadValue[uint32](r)
	if err != nil {
		return nil, err
	}
	sections := map[string]*section{}
	for range count {
		var parts [3][]byte
		for i := range parts {
			if parts[i], err = codec.ReadSlice[byte](r, math.MaxInt); err != nil {
				return nil, err
			}
		}
		sections[string(parts[0])] = &section{name: string(parts[0]), form: form(parts[1]), data: parts[2]}
	}
	return sections, nil
}

func (s *section) put(v uint64) { s.data = binary.AppendUvarint(s.data, v) }

func (s *section) putInt(v int) { s.put(uint64(v)) }

func (s *section) putText(text string) {
	s.putInt(len(text))
	s.data = append(s.data, text...)
}

// get returns zero once the section is bad, as do the others.
func (s *section) get() uint64 {
	v, n := binary.Uvarint(s.data)
	if s.bad = s.bad || n <= 0; s.bad {
		return 0
	}
	s.data = s.data[n:]
	return v
}

func (s *section) getInt() int {
	v := s.get()
	if s.bad = s.bad || v > math.MaxInt; s.bad {
		return 0
	}
	return int(v)
}

func (s *section) take(n int) []byte {
	if s.bad = s.bad || n > len(s.data); s.bad {
		return nil
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken
}

func (s *section) getText() string { return string(s.take(s.getInt())) }

func (s *section) isLeft() bool { return len(s.data) > 0 && !s.bad }

// finish fails unless the section was read exactly to its end.
func (s *section) finish() error {
	if s.bad || len(s.data) > 0 {
		return fmt.Errorf("%w: %.200s does not fit the model's", codec.ErrCorrupt, s.name)
	}
	return nil
}
