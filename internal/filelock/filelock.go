// Package filelock keeps two processes from working on one file at once.
//
// The system drops a lock when its process dies, so none is ever stale. Where the platform or the file system has no
// locks, every attempt succeeds.
package filelock

import (
	"errors"
	"os"
)

// ErrHeld reports a lock that another process, or another open file of this one, holds.
var ErrHeld = errors.New("another process is using it: wait for that to end, or name another file")

// Lock locks a file that is open for writing, or returns [ErrHeld] at once. Readers of the file are not hindered.
func Lock(f *os.File) error {
	if held := tryLock(f); held {
		return ErrHeld
	}
	return nil
}

// Close unlocks and closes f. Closing alone can leave the lock with a child process that is just being started.
func Close(f *os.File) error {
	unlock(f)
	return f.Close()
}

// Acquire makes a lock file at path and locks it, or returns [ErrHeld] at once. It stands in for a file that is replaced
// by renaming, and so cannot carry a lock itself. release removes it.
func Acquire(path string) (release func(), err error) {
	for {
		f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		if err := Lock(f); err != nil {
			return nil, errors.Join(err, f.Close())
		}
		if !removed(f) {
			return func() { remove(f) }, nil
		}
		if err := Close(f); err != nil {
			return nil, err
		}
	}
}

// removed reports whether the last holder removed a lock file between our opening and our locking it.
func removed(f *os.File) bool {
	named, errNamed := os.Stat(f.Name())
	open, errOpen := f.Stat()
	return errors.Is(errNamed, os.ErrNotExist) || errNamed == nil && errOpen == nil && !os.SameFile(named, open)
}

func remove(f *os.File) {
	err := os.Remove(f.Name())
	_ = Close(f)
	if err != nil && !removesOpenFiles {
		_ = os.Remove(f.Name()) // This fails, as it should, if the next holder has opened it.
	}
}
