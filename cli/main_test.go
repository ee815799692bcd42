package cli_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/internal/toy"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/testmode"
)

// beProgram, in the environment, makes the test binary the command line of the toy models.
const beProgram = "SHOAL_TEST_BE_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(beProgram) != "" {
		cli.Main(append([]*model.Model{toy.Walk, toy.Chase, hazard}, tableModels...)...)
	}
	m.Run()
}

func toys(stdout, stderr io.Writer) cli.Program {
	return cli.Program{Name: "toy", Models: []*model.Model{toy.Walk, toy.Chase}, Stdout: stdout, Stderr: stderr}
}

type outcome struct {
	code           int
	stdout, stderr string
}

// execute runs a command in this process: the words of line, and then more arguments as they are.
func execute(t *testing.T, line string, more ...string) outcome {
	var stdout, stderr bytes.Buffer
	code := toys(&stdout, &stderr).Execute(t.Context(), append(strings.Fields(line), more...))
	return outcome{code, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, line string, more ...string) string {
	t.Helper()
	o := execute(t, line, more...)
	require.Zero(t, o.code, "%s: %s", line, o.stderr)
	return o.stdout
}

func fail(t *testing.T, code int, line, message string) {
	t.Helper()
	o := execute(t, line)
	require.Contains(t, o.stderr, message, line)
	require.Equal(t, code, o.code, "%s: %s", line, o.stderr)
}

type summary struct {
	Agents  int
	Steps   int
	State   string `json:"state_sha256"`
	Metrics map[string]*float64
}

func summarize(t *testing.T, line string) (s summary) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(succeed(t, line+" --json")), &s))
	return s
}

// spawn starts a command as a process of its own, which does not outlive the test.
func spawn(t *testing.T, line string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(line)...)
	cmd.Env = append(os.Environ(), beProgram+"=1")
	require.NoError(t, cmd.Start())
	return cmd
}

func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, 2*time.Minute, 2*time.Millisecond, what)
}

// scratch moves the test into an empty folder.
func scratch(t *testing.T) { t.Chdir(t.TempDir()) }

func content(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func put(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

// column returns the cells under a header of a CSV file.
func column(t *testing.T, path, name string) (cells []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(content(t, path))).ReadAll()
	require.NoError(t, err)
	require.Contains(t, rows[0], name)
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return cells
}

var need = testmode.Need
