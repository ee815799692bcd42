// Package record streams a run to files as it goes: its metrics as CSV, and its agents as extended XYZ.
//
//   - Say what a file holds: [Metrics], [Trajectory].
//   - Write one: [Open], [Stream.Start], then [Stream.Add] for each tick.
//   - Tie it to a checkpoint: [Stream.Sync], then store its [Stream.Mark].
//   - Carry it on after a resume: [Stream.CarryOn], or [Stream.Adopt] if the checkpoint keeps no marks.
//
// The files hold nothing but their data, so that any tool reads them. It is the checkpoint that knows them.
package record

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/filelock"
)

// Format is what a file says of a run.
type Format interface {
	// header returns what precedes the first entry.
	header() string
	// entry writes the run as it stands.
	entry(w io.Writer) error
	// skip reads past one entry, and returns its size in bytes and its tick.
	skip(r *bufio.Reader) (size int64, tick uint64, err error)
}

// Stream is a file that grows as a run goes.
type Stream struct {
	path   string
	format Format
	isPipe bool
	file   *os.File // Nil until Start, if there is no file to look at before.
	w      *bufio.Writer

	written checksum // Of all that has been flushed, or kept from before a resume.
	next    uint64   // The tick after the last entry's; 0 if that is not known.
}

// Open locks the file at path, if there is one, and changes nothing. Unless [Stream.CarryOn] or [Stream.Adopt] keeps some
// of it, Start replaces it.
func Open(path string, format Format) (*Stream, error) {
	s := &Stream{path: path, format: format, isPipe: atomicfile.IsStream(path)}
	if s.isPipe {
		return s, nil
	}
	if err := s.lock(0); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, atomicfile.Describe(path, err)
	}
	return s, nil
}

func (s *Stream) lock(flags int) error {
	f, err := os.OpenFile(s.path, os.O_RDWR|flags, 0o666)
	if err != nil {
		return err
	}
	if err := filelock.Lock(f); err != nil {
		return errors.Join(err, f.Close())
	}
	s.file = f
	return nil
}

// IsPipe reports whether the stream goes to a pipe, a device or standard output, where nothing can be read back.
func (s *Stream) IsPipe() bool { return s.isPipe }

// Continues reports, before Start, whether the file holds the earlier part of the run.
func (s *Stream) Continues() bool { return s.written.Size > 0 }

// Start makes the file, or cuts it to the part that is kept.
func (s *Stream) Start() error {
	if err := s.position(); err != nil {
		return atomicfile.Describe(s.path, err)
	}
	s.w = bufio.NewWriterSize(io.MultiWriter(s.file, &s.written), 1<<16)
	if s.Continues() {
		return nil
	}
	_, err := s.w.WriteString(s.format.header())
	return err
}

func (s *Stream) position() (err error) {
	if s.isPipe {
		s.file, err = atomicfile.OpenStream(s.path)
		return err
	}
	if s.file == nil {
		if err := s.lock(os.O_CREATE); err != nil {
			return err
		}
	}
	if err := s.file.Truncate(s.written.Size); err != nil {
		return err
	}
	_, err = s.file.Seek(s.written.Size, io.SeekStart)
	return err
}

// Add appends the run as it stands, which is at that tick, unless the file has that tick already.
func (s *Stream) Add(tick uint64) error {
	if tick < s.next {
		return nil
	}
	s.next = tick + 1
	return s.describe(s.format.entry(s.w))
}

// Flush lets others read what has been added.
func (s *Stream) Flush() error { return s.describe(s.w.Flush()) }

// Sync puts what has been added on disk. Call it before a checkpoint, so that a resumed run finds no gap.
func (s *Stream) Sync() error {
	if err := s.Flush(); err != nil || s.isPipe {
		return err
	}
	return s.describe(s.file.Sync())
}

// Close flushes and closes the file. A second call does nothing.
func (s *Stream) Close() (err error) {
	if s.file == nil {
		return nil
	}
	if s.w != nil {
		err = s.w.Flush()
	}
	closeFile := filelock.Close
	if s.isPipe {
		closeFile = (*os.File).Close // A lock on a shared descriptor is not ours to drop.
	}
	err, s.file = errors.Join(err, closeFile(s.file)), nil
	return s.describe(err)
}

func (s *Stream) describe(err error) error {
	if err == nil {
		return nil
	}
	return atomicfile.Describe(s.path, err)
}
