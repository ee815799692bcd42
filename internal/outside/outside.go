// Package outside gives tests a module of a modeller's own, which depends on this checkout of shoal.
package outside

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const shoal = "github.com/shoal/shoal"

// Path is the path of each new module.
const Path = "example.com/model"

// Module is a module in a temporary folder.
type Module struct {
	Dir string
	tb  testing.TB
}

// Checkout returns the root of the checkout that the test runs in. It skips a test that has no go command to run.
func Checkout(tb testing.TB) string {
	tb.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		tb.Skip(err)
	}
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", shoal).Output()
	require.NoError(tb, err)
	return strings.TrimSpace(string(dir))
}

// New makes a module that has shoalgen as a tool. It starts with shoal's own requirements, so it needs no network.
func New(tb testing.TB) *Module {
	tb.Helper()
	m, root := &Module{tb.TempDir(), tb}, &Module{Checkout(tb), tb}
	m.Write("go.mod", strings.Replace(root.Read("go.mod"), "module "+shoal, "module "+Path, 1)+
		"\nrequire "+shoal+" v0.0.0\n\nreplace "+shoal+" => "+strconv.Quote(root.Dir)+"\n")
	m.Write("go.sum", root.Read("go.sum"))
	return m
}

// Read returns the text of one of the module's files.
func (m *Module) Read(name string) string {
	m.tb.Helper()
	text, err := os.ReadFile(filepath.Join(m.Dir, name))
	require.NoError(m.tb, err)
	return string(text)
}

// Write makes or replaces a file.
func (m *Module) Write(name, text string) {
	m.tb.Helper()
	name = filepath.Join(m.Dir, name)
	require.NoError(m.tb, os.MkdirAll(filepath.Dir(name), 0o777))
	require.NoError(m.tb, os.WriteFile(name, []byte(text), 0o666))
}

// Copy adds a folder's files.
func (m *Module) Copy(to, from string) {
	m.tb.Helper()
	require.NoError(m.tb, os.CopyFS(filepath.Join(m.Dir, to), os.DirFS(from)))
}

// Edit replaces the first old in a file, which must have one.
func (m *Module) Edit(name, old, replacement string) {
	m.tb.Helper()
	text := m.Read(name)
	require.Contains(m.tb, text, old)
	m.Write(name, strings.Replace(text, old, replacement, 1))
}

// Go runs the go command in the module, and returns all that it printed.
func (m *Module) Go(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = m.Dir, append(os.Environ(), "GOWORK=off")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// MustGo is [Module.Go] for a command that must succeed.
func (m *Module) MustGo(args ...string) string {
	m.tb.Helper()
	out, err := m.Go(args...)
	require.NoError(m.tb, err, "go %s\n%s", strings.Join(args, " "), out)
	return out
}
