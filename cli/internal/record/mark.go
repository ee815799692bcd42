package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"
)

// Mark says what a run had written to a file when it was saved. The zero value stands for no file.
type Mark struct {
	checksum
	Next uint64 `json:"next"` // The tick after the last entry's.
}

// checksum sums up the bytes that are written to it.
type checksum struct {
	Size int64  `json:"size"`
	CRC  uint32 `json:"crc32c"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (c *checksum) Write(p []byte) (int, error) {
	c.Size, c.CRC = c.Size+int64(len(p)), crc32.Update(c.CRC, castagnoli, p)
	return len(p), nil
}

// Mark returns the mark of all that has been flushed.
func (s *Stream) Mark() Mark { return Mark{s.written, s.next} }

// CarryOn keeps the part of the file that the mark covers, for a run that has been restored to that tick. It fails if
// the file is another run's. What follows the mark cannot be checked, so Start drops it only if the caller knows this for
// the path that was marked.
func (s *Stream) CarryOn(mark Mark, tick uint64, samePath bool) error {
	if empty, err := s.checkHeader(); empty || err != nil {
		return err
	}
	found, err := s.sum(mark.Size)
	if err != nil {
		return err
	}
	if mark.Size > 0 && found == mark.checksum {
		if agrees, more := s.compare(mark.Size, ""); !samePath && (!agrees || more) {
			return fmt.Errorf("it goes on past tick %d, and is not the file that this run wrote to", tick)
		}
		s.written, s.next = found, mark.Next
		return nil
	}
	// An earlier resume from this checkpoint may have begun the file. At tick 0, many runs begin alike.
	if agrees, _ := s.compare(0, s.format.header()); agrees && tick > 0 {
		return nil
	}
	return fmt.Errorf("it is not what this run wrote up to tick %d", tick)
}

// Adopt keeps the entries before that tick, for a run whose checkpoint has no marks. It checks only their form.
func (s *Stream) Adopt(tick uint64) error {
	if empty, err := s.checkHeader(); empty || err != nil {
		return err
	}
	kept := int64(len(s.format.header()))
	for r := s.from(kept); ; {
		size, at, err := s.format.skip(r)
		if errors.Is(err, io.EOF) || err == nil && at >= tick { // An entry that a crash cut short is dropped.
			s.written, err = s.sum(kept)
			return err
		} else if err != nil {
			return err
		}
		kept += size
	}
}

// checkHeader fails unless the file has this run's header. A file that a crash left with less than that is empty.
func (s *Stream) checkHeader() (empty bool, err error) {
	if s.file == nil {
		return true, nil
	}
	want := s.format.header()
	line, err := s.from(0).ReadSlice('\n')
	switch {
	case errors.Is(err, io.EOF) && strings.HasPrefix(want, string(line)):
		return true, nil
	case want != "" && strings.Replace(string(line), "\r\n", "\n", 1) == want && string(line) != want:
		return false, errors.New("another program has saved it with CRLF line ends")
	case want != "" && string(line) != want:
		return false, fmt.Errorf("its header is %.80q, and this run's is %q", bytes.TrimSpace(line), strings.TrimSpace(want))
	}
	if _, _, err := s.format.skip(s.from(int64(len(want)))); !errors.Is(err, io.EOF) {
		return false, err
	}
	return false, nil
}

func (s *Stream) from(offset int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(s.file, offset, math.MaxInt64-offset), 1<<20)
}

// sum returns the checksum of the file's first bytes, or of all if it has fewer.
func (s *Stream) sum(size int64) (sum checksum, err error) {
	_, err = io.CopyN(&sum, s.from(0), size)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return sum, err
}

// compare reports whether the file, from offset and as far as it goes, is prefix and then the present entry, and
// whether it holds more after them.
func (s *Stream) compare(offset int64, prefix string) (agrees, more bool) {
	c := comparer{s.from(offset)}
	_, err := c.Write([]byte(prefix))
	if err == nil {
		err = s.format.entry(c)
	}
	_, end := c.file.ReadByte()
	return err == nil, end == nil
}

// comparer refuses bytes that differ from a file's.
type comparer struct{ file *bufio.Reader }

func (c comparer) Write(p []byte) (int, error) {
	for i, want := range p {
		got, err := c.file.ReadByte()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil || got != want {
			return i, errors.Join(err, errors.New("the file differs"))
		}
	}
	return len(p), nil
}
