package cli_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/internal/toy"
)

// snapshot returns the content of each file in the working folder.
func snapshot(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, entry := range must(os.ReadDir(".")) {
		if entry.Type().IsRegular() {
			all[entry.Name()] = content(t, entry.Name())
		}
	}
	return all
}

// refuse runs a command that must fail with all those words, and change no file.
func refuse(t *testing.T, line string, words ...string) {
	t.Helper()
	before := snapshot(t)
	o := execute(t, line)
	assert.NotZero(t, o.code, line)
	for _, word := range words {
		assert.Contains(t, o.stderr, word, line)
	}
	require.Equal(t, before, snapshot(t), line)
}

func assertSameFiles(t *testing.T, want, got string, extensions ...string) {
	t.Helper()
	for _, extension := range extensions {
		assert.Equal(t, content(t, want+extension), content(t, got+extension), extension)
	}
}

func TestResumeIsAnUnbrokenRun(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "x,y\n1,2\n3,4\n5,6\n7,8\n")
	const start = "run walk --in in.csv --seed 9 --set mortality=0.05 --set stride=3"
	whole := summarize(t, start+" --steps 20 --every 3 --record a.csv --trajectory a.xyz --chart a.png")
	const outputs = " --every 3 --record b.csv --trajectory b.xyz --chart b.png"
	succeed(t, start+" --steps 7 --checkpoint c"+outputs)
	succeed(t, start+" --steps 11 --resume c"+outputs) // The files now run past the checkpoint.
	require.NoError(t, os.Remove("in.csv"))
	assert.Equal(t, whole, summarize(t, "run walk --steps 20 --workers 7 --resume c --checkpoint c"+outputs))
	for _, ext := range []string{".csv", ".xyz", ".png"} {
		assert.Equal(t, content(t, "a"+ext), content(t, "b"+ext), ext)
	}
	assert.Equal(t, whole, summarize(t, "run walk --resume c"), "the checkpoint knows where the run ends")

	fail(t, 1, "run chase --resume c", `it holds the model "walk", not "chase"`)
	fail(t, 2, "run walk --resume c --seed 8", "saved with seed 9, not 8")
	fail(t, 2, "run walk --resume c --set stride=1", "saved with stride=3, not 1")
	fail(t, 2, "run walk --resume c --steps 19", "at tick 20, past --steps 19")
	put(t, "other.csv", "x,y\n1,2\n")
	fail(t, 2, "run walk --resume c --in other.csv", "did not start from")
	fail(t, 1, "run walk --resume c --record other.csv", "its header is")
	fail(t, 1, "run walk --resume c --trajectory other.csv", "not a trajectory")
	assert.Equal(t, "x,y\n1,2\n", content(t, "other.csv"))
}

func TestARunThatStoppedItselfStaysStopped(t *testing.T) {
	scratch(t)
	stopped := summarize(t, "run walk --set stop_at=4 --checkpoint c")
	assert.Equal(t, 4, stopped.Steps)
	for range 2 {
		assert.Equal(t, stopped, summarize(t, "run walk --resume c --checkpoint c"))
	}
}

func TestARepeatedCommandCarriesOn(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "x,y\n1,2\n3,4\n5,6\n")
	const run = "run walk --in in.csv --seed 9 --every 3"
	const repeated = run + " --checkpoint c --record b.csv --trajectory b.xyz --chart b.png --out b.out"
	whole := summarize(t, run+" --steps 20 --record a.csv --trajectory a.xyz --chart a.png --out a.out")
	put(t, "c", "") // As mktemp leaves it.
	succeed(t, repeated+" --steps 0")
	succeed(t, repeated+" --steps 6")
	assert.Contains(t, succeed(t, repeated+" --steps 7"), "at tick 7; 1 tick took")
	put(t, "b.csv", content(t, "b.csv")+"9,3,1.5\n12,") // A kill leaves rows past the checkpoint.
	o := execute(t, repeated+" --steps 20")
	assert.Contains(t, o.stdout, "at tick 20; 13 ticks took")
	assert.Equal(t, "toy: carrying on from tick 7, which c holds\n", o.stderr)
	assertSameFiles(t, "a", "b", ".csv", ".xyz", ".png", ".out")

	finished := snapshot(t)
	succeed(t, "run walk --in in.csv --seed 9 --steps 20 --checkpoint c") // Without its records, which it must not forget.
	assert.Equal(t, whole, summarize(t, repeated+" --steps 20 --workers 3"))
	assert.Equal(t, finished, snapshot(t))
}

func TestARepeatedCommandKeepsItsChartAndProfile(t *testing.T) {
	scratch(t)
	const run = "run walk --checkpoint c --chart b.png --cpuprofile b.prof"
	succeed(t, "run walk --steps 5000 --chart a.png")
	succeed(t, run+" --steps 2500") // More ticks than a chart has spans.
	finished := snapshot(t)
	assert.Contains(t, execute(t, run+" --steps 2500").stderr, "b.prof is left as it is")
	assert.Equal(t, finished, snapshot(t))
	succeed(t, run+" --steps 5000")
	assertSameFiles(t, "a", "b", ".png")
}

func TestAGIFShowsTheWholeOfABrokenRun(t *testing.T) {
	scratch(t)
	const run = "run walk --set stride=9 --set mortality=0.05 --size 128 --frames 5 --steps "
	const repeated = " --checkpoint c --gif b.gif --png b.png"
	succeed(t, run+"14 --gif a.gif --png a.png")
	succeed(t, run+"32 --gif longer.gif")

	// The last save of this one is at tick 5, between two frames.
	require.Equal(t, 1, executeInterrupted(t, 5, run+"14"+repeated).code)
	require.NoFileExists(t, "b.gif")
	assert.Contains(t, succeed(t, run+"14"+repeated), "9 ticks took")
	assertSameFiles(t, "a", "b", ".gif", ".png")

	put(t, "b.gif", "as a kill after the last save leaves it")
	succeed(t, "run walk --resume c --checkpoint c") // Without its frames, which it must not forget.
	succeed(t, run+"14"+repeated)
	assertSameFiles(t, "a", "b", ".gif")

	succeed(t, run+"32"+repeated)
	assertSameFiles(t, "longer", "b", ".gif")
}

func TestNoPictureOfAWholeRunGivesWayToOneOfItsEnd(t *testing.T) {
	scratch(t)
	succeed(t, "run walk --checkpoint c --gif a.gif --size 128 --frames 2 --chart a.png")
	const longer = "run walk --checkpoint c --steps 20 "
	refuse(t, longer+"--gif a.gif --size 130", "the ticks before 10 were not drawn", "--resume c", "--overwrite")
	refuse(t, longer+"--gif a.gif --size 128 --colour age", "the ticks before 10 were not drawn")
	refuse(t, longer+"--chart a.png --metrics alive", "neither charted nor recorded before tick 10", "--resume c", "--overwrite")
	refuse(t, longer+"--chart a.png --every 2", "charted with --every 1, not 2")

	before := snapshot(t)
	o := execute(t, "run walk --resume c --gif a.gif --size 130 --chart a.png --metrics alive")
	assert.Regexp(t, `a.gif is left as it is.*\n.*a.png is left as it is`, o.stderr)
	assert.Equal(t, before, snapshot(t))
}

func TestNoOtherOutputReplacesACheckpointUnasked(t *testing.T) {
	scratch(t)
	for _, flag := range []string{"--out", "--record", "--trajectory", "--chart", "--gif", "--png", "--cpuprofile"} {
		succeed(t, "run walk --checkpoint c")
		refuse(t, "run walk "+flag+" c", flag+" c would replace a checkpoint", "--overwrite")
	}
	succeed(t, "run walk --out c --overwrite")
	assert.Len(t, column(t, "c", "x"), 20)
}

func TestASignalBeforeTheFirstTickReplacesNothing(t *testing.T) {
	scratch(t)
	succeed(t, "run walk --checkpoint c --record r.csv")
	before := snapshot(t)
	for _, flags := range []string{"", " --checkpoint c --overwrite"} {
		assert.Contains(t, executeInterrupted(t, 0, "run walk --record r.csv"+flags).stderr, "stopped before the first tick")
		assert.Equal(t, before, snapshot(t))
	}
	assert.Contains(t, executeInterrupted(t, 0, "run walk --checkpoint new").stderr, "saved at tick 0; repeat the command")
	assert.Contains(t, executeInterrupted(t, 2, "run walk --checkpoint c --overwrite").stderr, "--resume c in place of --overwrite")
}

// executeInterrupted runs a command whose context ends when the walkers reach that tick.
func executeInterrupted(t *testing.T, tick uint64, line string) outcome {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	watched := toy.Watched(func(now uint64) {
		if now == tick {
			cancel()
		}
	})
	return executeModel(ctx, watched, line)
}

func TestAChartIsDrawnFromTheRecordOfEarlierTicks(t *testing.T) {
	scratch(t)
	succeed(t, "run walk --steps 12 --chart a.png")
	succeed(t, "run walk --steps 5 --checkpoint c --record r.csv")
	succeed(t, "run walk --steps 12 --checkpoint c --record r.csv --chart b.png")
	assertSameFiles(t, "a", "b", ".png")
}

func TestNoRunReplacesAnothersCheckpointUnasked(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "x,y,note\n1,2,3\n")
	put(t, "other.csv", "x,y\n1,3\n")
	const outputs = " --checkpoint c --record r.csv --trajectory t.xyz --out out.csv "
	const same = "walk --in in.csv --seed 1 --set stride=2"
	for other, why := range map[string]string{
		"walk --in in.csv --set stride=2":             "seed 1, not 0",
		"walk --in in.csv --seed 1":                   "stride=2, not 1",
		"walk --seed 1 --set stride=2":                "started from the table in.csv",
		"walk --in other.csv --seed 1 --set stride=2": "did not start from what other.csv holds",
		"chase --seed 1 --set stride=2":               `holds the model "walk"`,
		same + " --column note=age":                   "read its table with the flags",
		same + " --steps 9":                           "at tick 10, past --steps 9",
		same + " --every 2":                           "recorded with --every 1, not 2",
		same + " --metrics alive":                     "its header is",
		same + " --record new.csv":                    "lacks the ticks before 10",
	} {
		require.NoError(t, os.RemoveAll("c"))
		succeed(t, "run"+outputs+same)
		refuse(t, "run"+outputs+other, why, "--overwrite")
		want := summarize(t, "run "+other+" --record want.csv")
		assert.Equal(t, want, summarize(t, "run --overwrite"+outputs+other+" --record r.csv"), other)
		assert.Equal(t, content(t, "want.csv"), content(t, "r.csv"), other)
	}
	refuse(t, "run walk --checkpoint in.csv", "some other kind of file", "--overwrite")
	put(t, "c", content(t, "c")[:100])
	refuse(t, "run walk --checkpoint c", "unusable checkpoint", "--overwrite")
}

func TestAFileThatAParameterNamesIsPartOfTheRun(t *testing.T) {
	scratch(t)
	const run = "run walk --set label=rates.txt --checkpoint c --steps "
	put(t, "rates.txt", "1")
	succeed(t, run+"5")
	succeed(t, run+"10")
	put(t, "rates.txt", "2")
	refuse(t, run+"15", "rates.txt, which a parameter names, has changed", "--resume c", "--overwrite")
	assert.Regexp(t, `rates.txt.*has changed.*carrying on from tick 10`, execute(t, run+"15 --resume c").stderr)
	succeed(t, run+"20")

	// Neither the command's own output nor a file that the model may have made is an input.
	put(t, "r.csv", "stale")
	for _, steps := range []string{"1", "2", "3"} {
		succeed(t, "run walk --set label=r.csv --record r.csv --checkpoint own --steps "+steps)
		succeed(t, "run walk --set label=log --checkpoint logged --steps "+steps)
		put(t, "log", steps)
	}
}

func TestResumingIntoASecondCheckpointCanBeRepeated(t *testing.T) {
	scratch(t)
	whole := summarize(t, "run walk --steps 30 --record whole.csv")
	succeed(t, "run walk --steps 10 --checkpoint a --record r.csv")
	const second = "run walk --resume a --checkpoint b --record r.csv"
	succeed(t, second+" --steps 20")
	assert.Contains(t, succeed(t, second+" --steps 25"), "at tick 25; 5 ticks took")
	refuse(t, second+" --steps 15", "at tick 25, past --steps 15", "--overwrite")
	assert.Equal(t, whole, summarize(t, "run walk --resume b --checkpoint a --record r.csv --steps 30"), "an earlier tick may be replaced")
	assertSameFiles(t, "whole", "r", ".csv")

	succeed(t, "run walk --seed 2 --steps 5 --checkpoint other")
	refuse(t, "run walk --resume a --checkpoint other", "other holds another run", "--overwrite")
}

func TestNoRunExtendsAnothersRecord(t *testing.T) {
	for flag, extension := range map[string]string{"--record": ".csv", "--trajectory": ".xyz"} {
		t.Run(flag, func(t *testing.T) {
			scratch(t)
			into := func(name string) string { return " " + flag + " " + name + extension }
			succeed(t, "run walk --seed 1 --steps 20"+into("whole"))
			succeed(t, "run walk --seed 1 --steps 10 --checkpoint c"+into("own"))
			succeed(t, "run walk --seed 1 --steps 10 --checkpoint unrecorded")
			for _, other := range []string{"--seed 2 --steps 5", "--seed 2 --steps 10", "--seed 2 --steps 20", "--seed 1 --steps 8"} {
				succeed(t, "run walk "+other+into("other"))
				for _, checkpoint := range []string{"c", "unrecorded"} {
					refuse(t, "run walk --steps 20 --record new.csv --trajectory new.xyz --resume "+checkpoint+into("other"),
						"other"+extension, "not what this run wrote", "--overwrite")
				}
			}
			succeed(t, "run walk --steps 20 --resume c --overwrite"+into("other"))
			assert.True(t, strings.HasSuffix(content(t, "whole"+extension), strings.SplitN(content(t, "other"+extension), "\n", 2)[1]))

			// A file that a resume began is the run's own, and so is one that was moved.
			begun := content(t, "other"+extension)
			succeed(t, "run walk --steps 20 --resume unrecorded"+into("other"))
			assert.Equal(t, begun, content(t, "other"+extension))
			require.NoError(t, os.Rename("own"+extension, "moved"+extension))
			succeed(t, "run walk --steps 20 --resume c --overwrite"+into("moved"))
			assertSameFiles(t, "whole", "moved", extension)

			// Its name does not make a file the run's own.
			succeed(t, "run walk --seed 2 --steps 10"+into("own"))
			refuse(t, "run walk --steps 20 --resume c"+into("own"), "not what this run wrote")
			refuse(t, "run walk --steps 20 --seed 1 --checkpoint c"+into("own"), "not what this run wrote")
		})
	}
}

func TestARecordThatWasSavedAgainIsRefusedForThat(t *testing.T) {
	scratch(t)
	const run = "run walk --checkpoint c --checkpoint-every 1e3 --record r.csv"
	succeed(t, run)
	put(t, "r.csv", strings.ReplaceAll(content(t, "r.csv"), "\n", "\r\n"))
	refuse(t, run+" --steps 20", "CRLF line ends")
}

func TestARecordThatOnlyBeginsAlikeIsAnothers(t *testing.T) {
	scratch(t)
	succeed(t, "run walk --steps 0 --checkpoint c --record own.csv")
	succeed(t, "run walk --steps 0 --checkpoint unrecorded")
	succeed(t, "run walk --set mortality=0.5 --record other.csv")
	refuse(t, "run walk --resume c --steps 5 --record other.csv", "goes on past tick 0", "own.csv")
	refuse(t, "run walk --resume unrecorded --steps 5 --record other.csv", "not what this run wrote")
}

func TestARunCarriesOnFromAnotherFolder(t *testing.T) {
	scratch(t)
	succeed(t, "run walk --steps 20 --record whole.csv")
	require.NoError(t, os.Mkdir("job", 0o777))
	succeed(t, "run walk --steps 10 --checkpoint job/c --record job/r.csv")
	succeed(t, "run walk --steps 15 --resume job/c --record job/r.csv")
	require.NoError(t, os.Rename("job", "moved"))
	succeed(t, "run walk --steps 20 --checkpoint moved/c --record "+must(filepath.Abs("moved/r.csv")))
	assertSameFiles(t, "whole", "moved/r", ".csv")
}
