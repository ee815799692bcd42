package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Tests replace these, to meet the failures of other platforms.
var (
	rename = os.Rename
	isBusy = isOpenElsewhere
	sleep  = time.Sleep
)

// replace gives target the content of a whole temporary file. After a failure, that content is in the file named kept.
func replace(target, temporary string, inPlace bool) (kept string, err error) {
	if !inPlace {
		if err = renamePatiently(temporary, target); err == nil {
			syncFolder(filepath.Dir(target))
			return "", nil
		}
		inPlace = isFixed(err)
	}
	// From here on the user may have to find the content, after a kill too, so it gets a name that says what it is.
	kept = filepath.Join(filepath.Dir(temporary), "new-"+rand.Text()[:6]+"-"+filepath.Base(target))
	if os.Rename(temporary, kept) != nil {
		kept = temporary
	}
	if inPlace {
		if err = overwrite(target, kept); err == nil {
			_ = os.Remove(kept)
		}
	}
	return kept, err
}

// renamePatiently waits up to five seconds for a reader of the target, such as a virus scanner, to let go.
func renamePatiently(from, to string) error {
	err := rename(from, to)
	for wait := 10 * time.Millisecond; isBusy(err) && wait < 3*time.Second; wait *= 2 {
		sleep(wait)
		err = rename(from, to)
	}
	return err
}

// syncFolder makes a rename outlast a power cut, where folders can be synced.
func syncFolder(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// overwrite copies source into a target that no rename can replace, such as a bind-mounted file.
func overwrite(target, source string) (err error) {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close() //nolint:errcheck // Only read.
	to, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, to.Close()) }()
	size, errFrom := from.Seek(0, io.SeekEnd)
	old, errTo := to.Seek(0, io.SeekEnd)
	if err := errors.Join(errFrom, errTo); err != nil {
		return err
	}
	copyRange := func(start, end int64) error {
		_, err := io.Copy(io.NewOffsetWriter(to, start), io.NewSectionReader(from, start, end-start))
		return errors.Join(err, to.Sync())
	}
	// What lies past the old end goes first, so that a full disk is met while the old content is whole.
	shared := min(old, size)
	if err := copyRange(shared, size); err != nil {
		return errors.Join(err, to.Truncate(old))
	}
	if err := to.Truncate(size); err != nil {
		return err
	}
	return copyRange(0, shared)
}
