package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writeWhileOpen replaces "old" with "new" in a file whose first renames fail, as on Windows while a reader has it open.
func writeWhileOpen(t *testing.T, refusals int) error {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("result.csv", []byte("old"), 0o666))
	t.Cleanup(func() { rename, isBusy, sleep = os.Rename, isOpenElsewhere, time.Sleep })
	errOpen := errors.New("it is open")
	sleep, isBusy = func(time.Duration) {}, func(err error) bool { return errors.Is(err, errOpen) }
	rename = func(from, to string) error {
		if refusals--; refusals >= 0 {
			return errOpen
		}
		return os.Rename(from, to)
	}
	return Write("result.csv", func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return err
	})
}

func folder(t *testing.T) map[string]string {
	names, err := filepath.Glob("*")
	require.NoError(t, err)
	files := map[string]string{}
	for _, name := range names {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		files[name] = string(content)
	}
	return files
}

func TestARenameWaitsForAReader(t *testing.T) {
	require.NoError(t, writeWhileOpen(t, 5))
	assert.Equal(t, map[string]string{"result.csv": "new"}, folder(t))
}

func TestContentThatCannotTakeItsPlaceIsKept(t *testing.T) {
	err := writeWhileOpen(t, 1000)
	require.Error(t, err)
	_, kept, _ := strings.Cut(err.Error(), "cannot write result.csv: it is open; its new content is kept in ")
	assert.Regexp(t, `^new-\w+-result\.csv$`, kept)
	assert.Equal(t, map[string]string{"result.csv": "old", kept: "new"}, folder(t))
}

func TestOverwriteGrowsAndShrinksAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("target", nil, 0o666))
	for _, content := range []string{"first", "a longer one", "short", "equal", ""} {
		require.NoError(t, os.WriteFile("source", []byte(content), 0o666))
		require.NoError(t, overwrite("target", "source"))
		assert.Equal(t, content, folder(t)["target"])
	}
}
