package program

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/testmode"
)

// TestRealBuilds holds the reading of build information to what the go command really writes.
func TestRealBuilds(t *testing.T) {
	testmode.Exhaustive(t)
	source, err := os.ReadFile("program.go")
	require.NoError(t, err)
	executable := t.TempDir() + "/program.exe"
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "off")
	t.Setenv("GOFLAGS", "-buildvcs=auto")
	write := func(name, text string) { require.NoError(t, os.WriteFile(name, []byte(text), 0o666)) }
	run := func(name string, args ...string) string {
		out, err := exec.Command(name, args...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	commit := func() {
		run("git", "add", ".")
		run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "a")
	}
	built := func(flags ...string) string {
		run("go", append([]string{"build", "-o", executable}, flags...)...)
		return run(executable)
	}
	write("go.mod", "module example.com/m\n\ngo 1.26\n")
	write("program.go", strings.Replace(string(source), "package program", "package main", 1))
	write("main.go", "package main\n\nvar mode string\n\nfunc main() { id, _ := ID(); print(id, mode[:0]) }\n")
	run("git", "init")
	commit()

	clean := built()
	assert.Contains(t, clean, "revision "+strings.TrimSpace(run("git", "rev-parse", "HEAD")))
	assert.Equal(t, clean, built("-ldflags=-s"))
	assert.NotEqual(t, clean, built("-ldflags=-X main.mode=b"))
	assert.NotEqual(t, clean, built("-tags=fast"))
	assert.Contains(t, built("-buildvcs=false"), "executable ")

	require.NoError(t, os.Mkdir("lib", 0o777))
	write("lib/go.mod", "module example.com/lib\n")
	write("lib/lib.go", "package lib\n")
	edited := built()
	assert.Contains(t, edited, "executable ")
	assert.Equal(t, edited, built(), "the same code builds to the same hash")

	write("go.mod", "module example.com/m\n\ngo 1.26\n\nrequire example.com/lib v0.0.0\n\nreplace example.com/lib => ./lib\n")
	write("lib.go", "package main\n\nimport _ \"example.com/lib\"\n")
	commit()
	assert.Contains(t, built(), "executable ")
}
