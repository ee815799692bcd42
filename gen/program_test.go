package gen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/internal/outside"
)

// program is a modeller's command that prints what its kernel makes of 8, compiled and as plain Go.
// The kernel calls a function change, which each test supplies.
type program struct {
	*outside.Module
	t       *testing.T
	options gen.Options
}

func newProgram(t *testing.T) *program {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	p := &program{Module: outside.New(t), t: t}
	p.Copy(".", "testdata/program")
	return p
}

// generate compiles the command, after the package that it may take helpers from.
func (p *program) generate() {
	p.t.Helper()
	p.generateHelpers()
	require.NoError(p.t, gen.Generate(p.Dir, p.options))
}

func (p *program) generateHelpers() (found bool) {
	p.t.Helper()
	text, _ := os.ReadFile(filepath.Join(p.Dir, "lib/lib.go"))
	if found = strings.Contains(string(text), "//shoal:shared"); found {
		require.NoError(p.t, gen.Generate(filepath.Join(p.Dir, "lib"), p.options))
	}
	return found
}

// run leaves out the debug information, which takes the linker most of its time.
func (p *program) run(flags ...string) (string, error) {
	return p.Go(slices.Concat([]string{"run", "-ldflags=-s"}, flags, []string{"."})...)
}

// requireCurrent checks that the compiled kernel runs and agrees with its source, and returns what it printed.
func (p *program) requireCurrent(flags ...string) string {
	p.t.Helper()
	out, err := p.run(flags...)
	require.NoError(p.t, err, out)
	require.Regexp(p.t, `^agree on \S+\n$`, out)
	return out
}

// requireRefused checks that the build fails, or that the kernel does not run, with a message that matches.
func (p *program) requireRefused(pattern string, flags ...string) {
	p.t.Helper()
	out, err := p.run(flags...)
	require.Error(p.t, err, out)
	require.Regexp(p.t, pattern, out)
}

// regenerated follows the advice of the messages, and returns what the program then prints.
func (p *program) regenerated(flags []string) string {
	p.t.Helper()
	if len(flags) == 0 {
		p.generate()
	} else {
		cmd := exec.Command("go", "generate", "./...")
		cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), "GOWORK=off", "GOFLAGS="+strings.Join(flags, " "))
		out, err := cmd.CombinedOutput()
		require.NoError(p.t, err, string(out))
	}
	return p.requireCurrent(flags...)
}
