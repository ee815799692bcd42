package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/atomicfile"
)

func text(s string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		fmt.Fprint(w, s)
		return err
	}
}

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir) //nolint:errcheck // Only scratch.
	path := filepath.Join(dir, "result")

	_ = atomicfile.Write(path, text("whole", nil))
	_ = atomicfile.Write(path, text("half", errors.New("interrupted")))
	_ = atomicfile.Probe(path)
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	fmt.Println(string(content), len(files))
	// Output: whole 1
}

func TestLinksAndPermissionsStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions")
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("private", []byte("old"), 0o600))
	require.NoError(t, os.Symlink("private", "link"))
	require.NoError(t, atomicfile.Write("link", text("new", nil)))
	content, err := os.ReadFile("private")
	require.NoError(t, err)
	assert.Equal(t, "new", string(content))
	info, err := os.Stat("private")
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestAPipeIsWrittenInPlace(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/fd")
	}
	r, w, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, atomicfile.Write(fmt.Sprint("/dev/fd/", w.Fd()), text("streamed", nil)))
	require.NoError(t, w.Close())
	content, err := io.ReadAll(r)
	require.NoError(t, err)
	assert.Equal(t, "streamed", string(content))
}

func TestAKillWouldLeaveNothingBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs O_TMPFILE")
	}
	dir := t.TempDir()
	f, err := atomicfile.Create(filepath.Join(dir, "result"))
	require.NoError(t, err)
	defer f.Discard()
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, files)
}

func TestDanglingLinksAreWrittenThrough(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs the right to make links")
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("far/deep", 0o777))
	for link, to := range map[string]string{"near": "far/deep", "first": "near/second", "far/deep/second": "../result", "loop": "loop"} {
		require.NoError(t, os.Symlink(to, link))
	}
	require.NoError(t, atomicfile.Write("first", text("new", nil)))
	content, err := os.ReadFile("far/result")
	require.NoError(t, err)
	assert.Equal(t, "new", string(content))
	_, err = os.Readlink("first")
	require.NoError(t, err, "it is still a link")
	assert.Equal(t, "far/result", atomicfile.Target("near/../result"))
	require.ErrorContains(t, atomicfile.Probe("loop"), "cannot write loop")
	require.ErrorContains(t, atomicfile.Probe("absent/"), "cannot write absent/")
}
