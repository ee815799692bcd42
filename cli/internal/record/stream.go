// Package record streams a run to files as it goes: [Metrics] as CSV, and a [Trajectory] as extended XYZ.
//
// A resumed run carries on in the same files. What they hold from the checkpoint's tick on is dropped, so that they end
// up as if the run had never stopped.
package record

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/shoal/shoal/internal/atomicfile"
)

// Stream is a file that grows as a run goes.
type Stream struct {
	file    *os.File
	w       *bufio.Writer
	regular bool
	keep    int64 // How much of the old content stays.
	stale   bool  // There is more than that, until the first write.
}

// open changes nothing in an existing file until the first write. For a resumed run, kept says how much of it stays.
func (s *Stream) open(path string, resume bool, kept func(*bufio.Reader) (int64, error)) (err error) {
	if s.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return err
	}
	s.w = bufio.NewWriterSize(s.file, 1<<16)
	info, err := s.file.Stat()
	if s.regular = err == nil && !atomicfile.IsStream(path); s.regular && resume && info.Size() > 0 {
		err = s.measure(kept)
	}
	if s.regular {
		s.stale = info.Size() > s.keep
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot carry on %s: %w", path, err), s.file.Close())
	}
	return nil
}

func (s *Stream) measure(kept func(*bufio.Reader) (int64, error)) error {
	old, err := os.Open(s.file.Name())
	if err != nil {
		return err
	}
	defer old.Close() //nolint:errcheck // Only read.
	if s.keep, err = kept(bufio.NewReaderSize(old, 1<<20)); errors.Is(err, io.EOF) {
		return nil // A line that a crash cut short is dropped.
	}
	return err
}

func (s *Stream) begin() error {
	if !s.stale {
		return nil
	}
	s.stale = false
	return os.Truncate(s.file.Name(), s.keep)
}

// Continues reports whether the file holds the earlier part of a resumed run.
func (s *Stream) Continues() bool { return s.keep > 0 }

// Flush lets others read what has been added.
func (s *Stream) Flush() error { return s.w.Flush() }

// Sync puts what has been added on disk. Call it before a checkpoint, so that a resumed run finds no gap.
func (s *Stream) Sync() error {
	if err := s.w.Flush(); err != nil || !s.regular {
		return err
	}
	return s.file.Sync()
}

// Close flushes and closes the file.
func (s *Stream) Close() error { return errors.Join(s.w.Flush(), s.file.Close()) }
