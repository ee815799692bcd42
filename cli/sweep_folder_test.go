package cli_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/testmode"
)

// rebuild writes a program that behaves as this one does, but has other bytes.
func rebuild(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "rebuilt.exe")
	require.NoError(t, os.WriteFile(path, append(must(os.ReadFile(must(os.Executable()))), "edited"...), 0o777))
	return path
}

func TestASweepKnowsWhichProgramMadeIt(t *testing.T) {
	scratch(t)
	rebuilt := rebuild(t)
	edited := func(line string) outcome { return prepare(t, rebuilt, strings.Fields(line)...).start(t).finish() }
	refused := func(o outcome) {
		t.Helper()
		require.Equal(t, 1, o.code, o.stderr)
		require.Regexp(t, "the code has changed.*--accept-changed-code", o.stderr)
	}
	const sweep = "sweep walk --seeds 6 --out "
	succeed(t, sweep+"s --shard 0/3")
	refused(edited(sweep + "s"))
	assert.Len(t, journalled("s"), 2)
	assert.Contains(t, edited(sweep+"s --merge").stdout, "2 runs done", "a merge adds no rows")

	require.NoError(t, os.Remove("s/programs.txt"))
	refused(edited(sweep + "s")) // The journals say it too.
	require.NoError(t, os.RemoveAll("s/runs"))
	refused(edited(sweep + "s")) // Now results.csv alone has the rows.

	accepted := edited(sweep + "s --shard 1/3 --accept-changed-code")
	require.Zero(t, accepted.code, accepted.stderr)
	assert.Contains(t, accepted.stderr, "begun by other code")
	assert.Equal(t, outcome{stdout: filepath.Join("s", "results.csv") + ": 6 runs done, 0 failed, 0 not finished\n"}, edited(sweep+"s"), "the folder remembers")

	// Shards that were made in folders of their own.
	succeed(t, sweep+"a --shard 0/2")
	require.Zero(t, edited(sweep+"b --shard 1/2").code)
	require.NoError(t, os.CopyFS("a/runs", os.DirFS("b/runs")))
	refused(execute(t, sweep+"a --merge"))
	assert.NoFileExists(t, "a/results.csv")
	succeed(t, sweep+"a --merge --accept-changed-code")
	assert.Equal(t, content(t, "s/results.csv"), content(t, "a/results.csv"))
}

// atOnce runs commands side by side.
func atOnce(t *testing.T, lines ...string) []outcome {
	outcomes := make([]outcome, len(lines))
	var all sync.WaitGroup
	for i, line := range lines {
		all.Go(func() { outcomes[i] = execute(t, line) })
	}
	all.Wait()
	return outcomes
}

func TestOfTwoSweepsOnOneNewFolderOneIsRefused(t *testing.T) {
	scratch(t)
	for try := range testmode.Size(10, 200) {
		sweep := fmt.Sprintf("sweep walk --seeds 2 --out s%d ", try)
		o := atOnce(t, sweep+"--set stride=1", sweep+"--set stride=2")
		require.ElementsMatch(t, []int{0, 1}, []int{o[0].code, o[1].code})
		winner := o[0].code
		assert.Contains(t, o[1-winner].stderr, "belongs to another sweep")
		assert.Equal(t, fmt.Sprint(winner+1), column(t, fmt.Sprintf("s%d/results.csv", try), "stride")[0])
	}
}

func TestShardsOfOneSweepShareANewFolder(t *testing.T) {
	scratch(t)
	for try := range testmode.Size(3, 100) {
		sweep := fmt.Sprintf("sweep walk --seeds 6 --out s%d --shard ", try)
		for _, o := range atOnce(t, sweep+"0/3", sweep+"1/3", sweep+"2/3") {
			require.Zero(t, o.code, o.stderr)
		}
		assert.Equal(t, strings.Fields("10 10 10 10 10 10"), column(t, fmt.Sprintf("s%d/results.csv", try), "steps"))
	}
}

func TestAMergeWithoutJournalsKeepsEveryRow(t *testing.T) {
	for name, labels := range map[string]string{"plain": "a,b,c", "awkward": "=a,b;\"c\"\r\nd,\xff"} {
		t.Run(name, func(t *testing.T) {
			scratch(t)
			sweep := append(strings.Fields("sweep walk --seeds 3 --vary mortality=0,1 --set fail_seed=1 --out s --vary"), "label="+labels)
			run := func(flags string) outcome { return execute(t, "", append(sweep, strings.Fields(flags)...)...) }
			require.Contains(t, run("").stdout, "12 runs done, 6 failed")
			want := content(t, "s/results.csv")
			require.NoError(t, os.RemoveAll("s/runs"))
			for _, flags := range []string{"--merge", "", "--shard 1/2"} {
				assert.Contains(t, run(flags).stdout, "0 not finished", flags)
				assert.Equal(t, want, content(t, "s/results.csv"), flags)
			}
			assert.Empty(t, journalled("s"), "no run was made again")
			run("--retry-failed")
			assert.Len(t, journalled("s"), 6)
			assert.Equal(t, want, content(t, "s/results.csv"))
		})
	}
}

func TestNoDamageToJournalsTakesARowFromResults(t *testing.T) {
	scratch(t)
	const sweep = "sweep walk --seeds 7 --vary mortality=0,0.1,1 --set fail_seed=4 --steps 4 --out "
	execute(t, sweep+"whole")
	whole := slices.Collect(strings.Lines(content(t, "whole/results.csv")))
	r := rand.New(rand.NewPCG(3, 3))
	for try := range testmode.Size(3, 100) {
		dir := fmt.Sprint("s", try)
		finished := make([]bool, len(whole))
		for range 5 {
			shard := r.IntN(5)
			succeed(t, fmt.Sprintf("%s%s --shard %d/5", sweep, dir, shard))
			execute(t, sweep+dir+" --merge")
			for row := 1 + shard; row < len(whole); row += 5 {
				finished[row] = true
			}
			for _, path := range must(filepath.Glob(dir + "/runs/*")) {
				switch text := must(os.ReadFile(path)); r.IntN(4) {
				case 0:
					require.NoError(t, os.Remove(path))
				case 1:
					put(t, path, string(text[:1+r.IntN(len(text))]))
				case 2:
					text[r.IntN(len(text))] ^= 0x40
					put(t, path, string(text))
				}
			}
			execute(t, sweep+dir+" --merge")
			for row, line := range slices.Collect(strings.Lines(content(t, dir+"/results.csv")))[1:] {
				require.Equal(t, finished[row+1], line == whole[row+1], "try %d: %s", try, line)
			}
		}
	}
}

func TestResultsAsPeopleSaveThem(t *testing.T) {
	scratch(t)
	const sweep = "sweep walk --seeds 2 --vary stride=1,2 --out s"
	succeed(t, sweep)
	want := content(t, "s/results.csv")
	rows := slices.Collect(strings.Lines(want))
	replace := func(text string) {
		require.NoError(t, os.RemoveAll("s/runs"))
		put(t, "s/results.csv", text)
	}
	for text, remade := range map[string]int{
		"\ufeff" + strings.ReplaceAll(want, "\n", "\r\n"): 0,
		strings.TrimSuffix(want, "\n"):                    0,
		rows[0] + rows[2] + rows[4]:                       2,
		rows[0] + rows[3]:                                 3,
		"":                                                4,
	} {
		replace(text)
		succeed(t, sweep)
		assert.Equal(t, want, content(t, "s/results.csv"))
		assert.Len(t, journalled("s"), remade)
	}
	for _, edited := range []string{
		strings.ReplaceAll(want, ",", ";"),
		rows[0] + rows[2] + rows[1],
		want + rows[4],
		strings.Replace(want, "plain", "other", 1),
		strings.Replace(want, ",10,20,", ",10,many,", 1),
		strings.Replace(want, ",10,20,", ",,20,", 1),
		want[:len(want)-5],
	} {
		replace("")
		succeed(t, sweep)
		put(t, "s/results.csv", edited)
		succeed(t, sweep) // The journals have every run.
		assert.Equal(t, want, content(t, "s/results.csv"))

		replace(edited)
		fail(t, 1, sweep+" --merge", "is not as this sweep wrote it")
		assert.Equal(t, edited, content(t, "s/results.csv"))
	}
}

func TestFoldersOfTheFirstReleaseOpenWhole(t *testing.T) {
	stored := os.DirFS(must(filepath.Abs("testdata/sweeps-24902db")))
	scratch(t)
	require.NoError(t, os.CopyFS(".", stored))
	const grid = `sweep walk --seeds 3 --seed 2 --vary mortality=0,0.1 --set fail_seed=3 --set label==a;"b" --out `
	const table = "sweep walk --in agents.csv --out "
	for dir, line := range map[string]string{
		"finished":         grid + "finished",
		"table":            table + "table --seeds 4",
		"table-and-agents": table + "table-and-agents --seeds 2 --set agents=100",
	} {
		want, journals := content(t, dir+"/results.csv"), journalled(dir)
		require.NoError(t, os.Remove(dir+"/results.csv"))
		assert.Contains(t, execute(t, line).stdout, " 0 not finished", dir)
		assert.Equal(t, want, content(t, dir+"/results.csv"), "from the journals")
		assert.Equal(t, journals, journalled(dir))

		require.NoError(t, os.RemoveAll(dir+"/runs"))
		assert.Contains(t, execute(t, line+" --merge").stdout, " 0 not finished", dir)
		assert.Equal(t, want, content(t, dir+"/results.csv"), "from itself")

		require.NoError(t, os.Remove(dir+"/results.csv"))
		launch(t, line)
		assert.Equal(t, want, content(t, dir+"/results.csv"), "made again")
	}
	fail(t, 1, table+"table --seeds 4 --ignore age", "its way of reading the table")

	fail(t, 1, grid+"half --steps 11", "its number of steps is 10")
	assert.Contains(t, execute(t, grid+"half --shard 1/4").stderr, "is taken to belong to this one")
	assert.Contains(t, prepare(t, rebuild(t), strings.Fields(grid+"half")...).start(t).finish().stderr, "the code has changed")
	fail(t, 1, grid+"half", "2 runs failed")
	assert.Equal(t, content(t, "finished/results.csv"), content(t, "half/results.csv"))
	assert.Len(t, journalled("half"), 6, "no finished run was made again")
}
