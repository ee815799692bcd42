// Package atomicfile replaces files whole or not at all, on every platform that shoal builds for.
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
	file   *os.File
	link   func() error // Gives the temporary file its name, if it has none yet.
	path   string       // As the caller gave it.
	target string       // What the temporary file replaces; empty for a device or pipe, which is written in place.
}

// Create starts new content for path. A symbolic link keeps pointing at the file, and the file keeps its permissions.
func Create(path string) (*File, error) {
	f := &File{path: path, target: path}
	if err := f.open(); err != nil {
		return nil, describe(path, err)
	}
	f.Writer = bufio.NewWriterSize(f.file, 1<<16)
	return f, nil
}

func (f *File) open() error {
	old, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.path != "":
		return f.openBeside(0o666)
	case err != nil:
		return err
	}
	// Opening the old file refuses a folder, and a file that its owner has made read-only.
	if f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0); err != nil || IsStream(old) {
		f.target = ""
		return err
	}
	if err := f.file.Close(); err != nil {
		return err
	}
	if f.target, err = filepath.EvalSymlinks(f.path); err != nil {
		return err
	}
	if err := f.openBeside(old.Mode().Perm()); err != nil {
		return err
	}
	_ = f.file.Chmod(old.Mode().Perm()) // Undoes the umask. Some file systems have no permissions to keep.
	return nil
}

func (f *File) openBeside(perm fs.FileMode) (err error) {
	name := filepath.Join(filepath.Dir(f.target), ".shoal-"+rand.Text()[:12]+".tmp")
	if f.file, f.link = openUnnamed(name, perm); f.file == nil {
		f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	}
	return err
}

// IsStream reports whether a file can only be appended to: a device, a pipe, or wherever standard output goes.
func IsStream(file fs.FileInfo) bool {
	stdout, err := os.Stdout.Stat()
	return !file.Mode().IsRegular() || err == nil && os.SameFile(file, stdout)
}

// Commit puts the content on disk and then in the path's place. After a failure the old file is intact.
func (f *File) Commit() error {
	defer f.Discard()
	if err := f.Flush(); err != nil {
		return describe(f.path, err)
	}
	if f.target == "" {
		return nil
	}
	err := f.file.Sync()
	if err == nil && f.link != nil {
		err = f.link()
	}
	if err := errors.Join(err, f.file.Close()); err != nil {
		return describe(f.path, err)
	}
	if err := os.Rename(f.file.Name(), f.target); err != nil {
		return describe(f.path, err)
	}
	if dir, err := os.Open(filepath.Dir(f.target)); err == nil {
		_ = dir.Sync() // Makes the rename outlast a power cut, where folders can be synced.
		_ = dir.Close()
	}
	return nil
}

// Discard drops the content. It does nothing after Commit.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.target != "" {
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
		return describe(path, err)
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

// describe names the caller's path instead of the temporary one.
func describe(path string, err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
