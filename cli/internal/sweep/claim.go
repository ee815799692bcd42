package sweep

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/shoal/shoal/internal/atomicfile"
)

// claim gives a file its first text, or fails with [fs.ErrExist]. Of all the processes that try
// at once, on any machines, one succeeds. Unlike a lock, a hard link can be relied on in a network's file systems.
func claim(path string, text []byte) error {
	temporary := filepath.Join(filepath.Dir(path), ".shoal-"+rand.Text()[:12]+".tmp")
	if err := writeNew(temporary, text); err != nil {
		return atomicfile.Describe(path, err)
	}
	defer os.Remove(temporary) //nolint:errcheck // Only scratch.
	err := os.Link(temporary, path)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		err = writeNew(path, text) // This file system has no links, so readers may see the text arrive.
	}
	if err != nil {
		return atomicfile.Describe(path, err)
	}
	return nil
}

func writeNew(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// readClaimed reads a file that [claim] made, and gives an empty one a few seconds to be filled.
func readClaimed(path string) (text []byte, err error) {
	for pause := time.Millisecond; ; pause *= 2 {
		if text, err = os.ReadFile(path); err != nil || len(text) > 0 || pause > 2*time.Second {
			return text, err
		}
		time.Sleep(pause)
	}
}
