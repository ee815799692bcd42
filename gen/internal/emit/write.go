package emit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/shoal/shoal/gen/internal/source"
)

// Write puts what [Compile] returned in dir, and removes the generated files that it lacks.
// It writes nothing if a file that someone wrote is in the way.
func Write(dir string, files map[string][]byte) error {
	var changed []string
	for _, name := range []string{goFile, stubFile, otherFile, asmFile, checkFile, tagsFile, testFile} {
		path := filepath.Join(dir, name)
		old, err := os.ReadFile(path)
		foreign := len(old) > 0 && !bytes.Contains(old, []byte(source.Header))
		switch text := files[name]; {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case text == nil && (err != nil || foreign), text != nil && bytes.Equal(old, text):
		case foreign:
			return fmt.Errorf("%s was not written by shoalgen, which needs that name: rename it", path)
		default:
			changed = append(changed, name)
		}
	}
	for _, name := range changed {
		if err := replace(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

func replace(path string, text []byte) error {
	if text == nil {
		return os.Remove(path)
	}
	return os.WriteFile(path, text, 0o666)
}
