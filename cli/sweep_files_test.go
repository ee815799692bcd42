package cli_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
)

func TestASweepKnowsTheFilesThatParametersName(t *testing.T) {
	for _, flags := range []string{"--set label=a.txt", "--vary label=a.txt,b.txt --vary stride=1,2"} {
		scratch(t)
		sweep := "sweep walk --seeds 2 --out s " + flags
		for _, name := range []string{"a.txt", "b.txt", "1"} {
			put(t, name, "first")
		}
		succeed(t, sweep+" --shard 0/8")

		put(t, "a.txt", "other")
		fail(t, 1, sweep, "the file a.txt, which has changed")
		fail(t, 1, sweep+" --shard 1/8", "--accept-changed-files")
		require.NoError(t, os.Remove("a.txt"))
		fail(t, 1, sweep, "a file that the sweep began with")
		assert.Contains(t, execute(t, sweep+" --merge").stdout, "1 run done", "a merge adds no rows")
		succeed(t, sweep+" --shard 1/8 --accept-changed-files")

		put(t, "a.txt", "first")
		require.NoError(t, os.Chtimes("a.txt", time.Time{}, time.Unix(1e9, 0)))
		put(t, "1", "the value of a number names no file")
		succeed(t, sweep)
	}
}

func TestNoRowComesFromAFileThatChangedDuringTheSweep(t *testing.T) {
	embedded := func(t *testing.T, line string) outcome {
		var stdout, stderr strings.Builder
		code := cli.Program{Models: []*model.Model{hazard}, Stdout: &stdout, Stderr: &stderr}.Execute(t.Context(), strings.Fields(line))
		return outcome{code, stdout.String(), stderr.String()}
	}
	for name, run := range map[string]func(*testing.T, string) outcome{"in children": launch, "in one process": embedded} {
		t.Run(name, func(t *testing.T) {
			scratch(t)
			put(t, "data.txt", "seven b")
			const sweep = "sweep hazard --seeds 9 --workers 1 --set file=data.txt --set act=edit --set from=1 --out s"
			o := run(t, sweep)
			assert.Equal(t, 1, o.code)
			assert.Contains(t, o.stderr, "the file data.txt, which has changed")
			assert.Len(t, journalled("s"), 1)

			assert.Zero(t, run(t, sweep+" --accept-changed-files").code)
			assert.Equal(t, strings.Fields("7 6 6 6 6 6 6 6 6"), column(t, "s/results.csv", "bytes"))
		})
	}
}
