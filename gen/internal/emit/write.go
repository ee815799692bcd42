package emit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts what [Compile] returned in dir, and removes the generated files that it lacks.
func Write(dir string, files map[string][]byte) error {
	for _, name := range []string{goFile, stubFile, otherFile, asmFile, testFile} {
		if err := update(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// update writes a generated file, or removes it if text is nil. It never touches a file that someone wrote.
func update(name string, text []byte) error {
	old, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && text == nil, err == nil && bytes.Equal(old, text):
		return nil
	case len(old) > 0 && !bytes.Contains(old, []byte(header)):
		return fmt.Errorf("%s was not written by shoalgen, which needs that name: rename it", name)
	case text == nil:
		return os.Remove(name)
	}
	return os.WriteFile(name, text, 0o666)
}
