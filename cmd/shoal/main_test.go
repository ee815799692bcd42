package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
)

type outcome struct {
	Agents, Steps int
	State         string `json:"state_sha256"`
	Metrics       map[string]*float64
}

func execute(tb testing.TB, models []*model.Model, line string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = cli.Program{Name: "shoal", Models: models, Stdout: &out, Stderr: &errs}.Execute(tb.Context(), strings.Fields(line))
	return code, out.String(), errs.String()
}

// run runs a model, which must succeed with nothing to remark.
func run(tb testing.TB, name, flags string) (o outcome) {
	tb.Helper()
	code, stdout, stderr := execute(tb, models, "run "+name+" --json "+flags)
	require.Empty(tb, stderr)
	require.Zero(tb, code)
	require.NoError(tb, json.Unmarshal([]byte(stdout), &o))
	return o
}

func content(tb testing.TB, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(tb, err)
	return string(text)
}

func TestEveryModelResumesOnAnotherISAAndWorkerCount(t *testing.T) {
	for _, m := range models {
		t.Run(m.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			const start = "--agents 2048 --seed 3 "
			whole := run(t, m.Name, start+"--steps 25 --workers 2 --record whole.csv")
			for _, isa := range asm.Supported() {
				run(t, m.Name, start+"--steps 13 --workers 1 --record parts.csv --checkpoint c --overwrite")
				restore := asm.Use(isa)
				t.Cleanup(restore)
				assert.Equal(t, whole, run(t, m.Name, "--resume c --steps 25 --workers 7 --record parts.csv"), isa)
				assert.Equal(t, content(t, "whole.csv"), content(t, "parts.csv"), isa)
				restore()
			}
		})
	}
}

func TestEveryModelPassesTheCheckOfResuming(t *testing.T) {
	for _, m := range models {
		code, _, stderr := execute(t, models, "run "+m.Name+" --agents 500 --steps 6 --check-resume")
		assert.Zero(t, code, "%s: %s", m.Name, stderr)
	}
}

func TestEveryModelReadsItsOwnTablesAndIsDrawn(t *testing.T) {
	for _, m := range models {
		t.Run(m.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			// These two size their world by --agents, which a table does not carry.
			side := map[string]string{"lj": " --set box=8.5", "life": " --set side=16"}[m.Name]
			for _, file := range []string{"a.csv", "a.xyz"} {
				written := run(t, m.Name, "--agents 256 --steps 3 --out "+file+side)
				read := run(t, m.Name, "--steps 0 --in "+file+side)
				assert.Equal(t, written.Agents, read.Agents)
				if m.Name != "lj" { // It sums its forces afresh, in the table's order.
					assert.Equal(t, written.State, read.State, file)
				}
			}
			plain := run(t, m.Name, "--in a.csv --steps 4"+side)
			run(t, m.Name, "--in a.csv --steps 2 --checkpoint c"+side)
			assert.Equal(t, plain, run(t, m.Name, "--resume c --steps 4 --gif a.gif --size 128 --trajectory t.xyz --chart c.png"))
		})
	}
}
