// Package atomicfile replaces files whole or not at all, on every platform that shoal builds for.
//
//   - Replace a file: [Write], or [Create] and then [File.Commit].
//   - Learn ahead of a long job whether that will work: [Probe].
//   - Find the file that a path leads to: [Target].
//   - Write to a pipe, a device or standard output, which cannot be replaced: [IsStream], [OpenStream].
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is the new content of a path. It takes the path's place on Commit.
type File struct {
	*bufio.Writer
	file    *os.File
	link    func() error // Gives the temporary file its name, if it has none yet.
	path    string       // As the caller gave it.
	target  string       // What the temporary file replaces; empty for a stream, which is written directly.
	inPlace bool         // The target's folder takes no new file, so the temporary one is elsewhere.
	whole   bool         // The temporary file has all the content and its name, so only Commit may remove it.
}

// Create starts new content for path. A symbolic link keeps pointing at the file, even at one that does not exist yet,
// and the file keeps its permissions.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, Describe(path, err)
	}
	f.Writer = bufio.NewWriterSize(f.file, 1<<16)
	return f, nil
}

func (f *File) open() (err error) {
	if IsStream(f.path) {
		f.file, err = OpenStream(f.path)
		return err
	}
	f.target = Target(f.path)
	old, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.path != "":
		return f.openIn(filepath.Dir(f.target), 0o666)
	case err != nil:
		return err
	}
	// Opening the old file refuses a folder, and a file that its owner has made read-only.
	probe, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err := probe.Close(); err != nil {
		return err
	}
	err = f.openIn(filepath.Dir(f.target), old.Mode().Perm())
	if f.inPlace = isFixed(err); f.inPlace {
		return f.openIn(os.TempDir(), 0o600)
	}
	if err == nil {
		_ = f.file.Chmod(old.Mode().Perm()) // Undoes the umask. Some file systems have no permissions to keep.
	}
	return err
}

func (f *File) openIn(dir string, perm fs.FileMode) (err error) {
	name := filepath.Join(dir, ".shoal-"+rand.Text()[:12]+".tmp")
	if f.file, f.link = openUnnamed(name, perm); f.file == nil {
		f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	}
	return err
}

// Commit puts the content on disk and then in the path's place. If the first fails, the old file is intact. If the
// second fails, the content is kept under another name, which the error gives.
func (f *File) Commit() error {
	defer f.Discard()
	if err := f.Flush(); err != nil {
		return Describe(f.path, err)
	}
	if f.target == "" {
		return nil
	}
	err := f.file.Sync()
	if err == nil && f.link != nil {
		err = f.link()
	}
	if err := errors.Join(err, f.file.Close()); err != nil {
		return Describe(f.path, err)
	}
	f.whole = true
	if kept, err := replace(f.target, f.file.Name(), f.inPlace); err != nil {
		return fmt.Errorf("%w; its new content is kept in %s", Describe(f.path, err), kept)
	}
	return nil
}

// Discard drops the content. It does nothing after Commit.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.target != "" && !f.whole {
		_ = os.Remove(f.file.Name())
	}
}

// Write replaces path with what write produces, unless write fails.
func Write(path string, write func(w io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	if err := write(f); err != nil {
		f.Discard()
		return Describe(path, err)
	}
	return f.Commit()
}

// Probe reports whether path could be replaced now, and changes nothing.
func Probe(path string) error {
	if old, err := os.Stat(path); err == nil && old.Mode()&fs.ModeNamedPipe != 0 {
		return nil // Opening and closing a pipe would end its reader's input.
	}
	f, err := Create(path)
	if err == nil {
		f.Discard()
	}
	return err
}

// Describe says that path cannot be written, and drops from err the name of any temporary file.
func Describe(path string, err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	} else if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		err = onLink.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
