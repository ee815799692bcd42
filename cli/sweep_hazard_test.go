package cli_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

// hazard is a model whose runs do to their process what a sweep must outlive. They leave signs in the working folder.
var hazard = model.Define("hazard", "Runs that misbehave", 1, hazardParams{Act: "none", To: math.MaxInt32}, newHazard)

type hazardParams struct {
	Act      string
	From, To int    `help:"the seeds that act"`
	File     string `help:"a file to read, if any"`
}

type hazardMetrics struct {
	Large uint64
	Bytes int
}

func (m hazardMetrics) Metrics() hazardMetrics { return m }

var (
	hoard       [][]byte
	runsSoFar   int
	hazardCause = map[string]func(seed uint64){
		"none": func(uint64) {},
		"hog": func(uint64) {
			debug.SetGCPercent(-1) // A collector that finds no memory may crash without saying why.
			for range 64 {         // A gigabyte, which is not touched and so costs nothing without a limit.
				hoard = append(hoard, make([]byte, 16<<20))
			}
		},
		"exit":      func(uint64) { os.Exit(7) },
		"kill":      func(uint64) { killSelf() },
		"goroutine": func(uint64) { go panic("astray"); time.Sleep(time.Hour) },
		"print":     func(seed uint64) { fmt.Println("out", seed); fmt.Fprintln(os.Stderr, "err", seed) },
		"sign":      func(uint64) { sign("process", os.Getpid()) },
		"hang":      func(uint64) { sign("process", os.Getpid()); awaitSign("go-*", 1) },
		"meet":      func(seed uint64) { sign("seed", int(seed)); awaitSign("seed-*", 2) },
		// The first attempt meets another run, and is killed as if the two had shared out the memory.
		"crowded": func(seed uint64) {
			if len(signs(fmt.Sprint("seed-", seed))) == 0 {
				sign("seed", int(seed))
				awaitSign("seed-*", 2)
				killSelf()
			}
		},
		"edit": func(uint64) { _ = os.WriteFile("data.txt", []byte("edited"), 0o666) },
		"leak": func(uint64) {
			if runsSoFar++; runsSoFar > 1 {
				killSelf()
			}
		},
	}
)

func newHazard(sim *layer.Simulation, p hazardParams, _ model.Start) (m hazardMetrics, err error) {
	if seed := int(sim.Seed()); seed >= p.From && seed <= p.To {
		hazardCause[p.Act](sim.Seed())
	}
	var text []byte
	if p.File != "" {
		text, err = os.ReadFile(p.File)
	}
	return hazardMetrics{math.MaxUint64 - sim.Seed(), len(text)}, err
}

func killSelf() {
	_ = must(os.FindProcess(os.Getpid())).Kill()
	time.Sleep(time.Hour)
}

func sign(kind string, n int) { _ = os.WriteFile(fmt.Sprint(kind, "-", n), nil, 0o666) }

// signs returns the numbers of the signs that match.
func signs(pattern string) (numbers []int) {
	for _, name := range must(filepath.Glob(pattern)) {
		_, number, _ := strings.Cut(name, "-")
		numbers = append(numbers, must(strconv.Atoi(number)))
	}
	return numbers
}

func awaitSign(pattern string, n int) {
	for deadline := time.Now().Add(3 * time.Minute); len(signs(pattern)) < n; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("no sign " + pattern)
		}
	}
}

// launched is a process of the test's program, which does not outlive the test.
type launched struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func prepare(t *testing.T, program string, args ...string) *launched {
	l := &launched{Cmd: exec.CommandContext(t.Context(), program, args...)}
	l.Env, l.Stdout, l.Stderr = append(os.Environ(), beProgram+"=1"), &l.stdout, &l.stderr
	return l
}

func (l *launched) start(t *testing.T) *launched {
	t.Helper()
	require.NoError(t, l.Start())
	return l
}

func (l *launched) finish() outcome {
	_ = l.Wait() // The exit code says it.
	return outcome{l.ProcessState.ExitCode(), l.stdout.String(), l.stderr.String()}
}

// launch is execute in a process that begins with cli.Main.
func launch(t *testing.T, line string) outcome {
	t.Helper()
	return prepare(t, must(os.Executable()), strings.Fields(line)...).start(t).finish()
}
