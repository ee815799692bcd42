package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestChangedCodeIsRefusedUnlessResumed(t *testing.T) {
	// A test's binary has no revision, so one more byte makes it another program.
	edited := filepath.Join(t.TempDir(), "edited")
	require.NoError(t, os.WriteFile(edited, []byte(content(t, must(os.Executable()))+"\x00"), 0o777))
	scratch(t)
	const run = "run walk --checkpoint c --record r.csv --steps "
	runEdited := func(line string) (string, error) {
		out, err := shell(t, edited+" "+line).CombinedOutput()
		return string(out), err
	}
	succeed(t, "run walk --record whole.csv --steps 30")
	succeed(t, run+"10")
	put(t, "early", content(t, "c"))

	before := snapshot(t)
	out, err := runEdited(run + "20")
	require.Error(t, err)
	assert.Regexp(t, `the code has changed.*--resume c.*--overwrite`, out)
	require.Equal(t, before, snapshot(t))

	out, err = runEdited(run + "20 --resume c")
	require.NoError(t, err, out)
	assert.Regexp(t, `the code has changed.*carrying on from tick 10`, out)
	out, err = runEdited(run + "25 --resume early")
	require.NoError(t, err, out)
	assert.Contains(t, out, "5 ticks took", "c is what this command would have saved")
	out, err = runEdited(run + "30")
	require.NoError(t, err, out)
	assert.NotContains(t, out, "changed", "the run is the new program's")
	assertSameFiles(t, "whole", "r", ".csv")

	refuse(t, run+"40", "the code has changed")
	succeed(t, run+"40 --resume c")
	refuse(t, run+"50 --resume early", "other code made its ticks")
	assert.Contains(t, succeed(t, run+"50 --overwrite"), "50 ticks took")
}

func TestTwoCopiesOfACommandCannotRunAtOnce(t *testing.T) {
	scratch(t)
	first := underWay(t, shell(t, endless+"1e6 --trajectory t.xyz"))
	await(t, "the trajectory", func() bool { return exists("t.xyz")() && content(t, "t.xyz") != "" })
	require.NoError(t, os.Symlink("c", "link"))
	for _, second := range []string{"--checkpoint c", "--checkpoint link --overwrite", "--record r.csv", "--record new.csv --trajectory t.xyz"} {
		refuse(t, "run walk "+second, "another process is using it")
	}
	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())
	succeed(t, "run walk --checkpoint c --record r.csv --trajectory t.xyz")
	assert.Len(t, snapshot(t), 3, "a killed run leaves no lock in the way, and no file")
}

func TestOutputsShareARedirectionInOrder(t *testing.T) {
	scratch(t)
	for _, flag := range []string{"--out", "--record", "--trajectory"} {
		succeed(t, "run walk --steps 1 "+flag+" want")
		for _, command := range []string{
			`{ echo begin; RUN /dev/stdout; echo end; } >log`,
			`{ echo begin; RUN log; echo end; } >log`,
			`{ echo begin; RUN /dev/stdout; echo end; } | cat >log`,
			`echo begin >log; RUN /dev/stdout >>log; echo end >>log`,
			`{ echo begin >&2; RUN /dev/stderr; echo end >&2; } 2>log`,
			`{ echo begin >&7; RUN /dev/fd/7; echo end >&7; } 7>log`,
		} {
			require.NoError(t, shell(t, strings.Replace(command, "RUN", `"$0" run walk --steps 1 `+flag, 1)).Run())
			assert.Equal(t, "begin\n"+content(t, "want")+"end\n", content(t, "log"), "%s: %s", flag, command)
		}
	}
}

func TestACheckpointOnAPipeIsSavedOnce(t *testing.T) {
	scratch(t)
	require.NoError(t, shell(t, `"$0" run walk --checkpoint /dev/stdout | cat >c`).Run())
	assert.Equal(t, summarize(t, "run walk"), summarize(t, "run walk --resume c"))
	out, err := shell(t, `"$0" run walk --checkpoint /dev/stdout --checkpoint-every 2`).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), "can take only one save")
}

// everyOutput sends each output to a file of its flag's name in a folder.
func everyOutput(folder string) (flags string, names []string) {
	names = []string{"out", "checkpoint", "record", "trajectory", "chart", "gif", "png"}
	for _, name := range names {
		flags += " --" + name + " " + folder + "/" + name
	}
	return flags + " --size 128 --frames 2 --checkpoint-every 1", names
}

// writeThrough holds the outputs that reach the folder "real", through what connect makes in "way", to a plain run's.
func writeThrough(t *testing.T, connect func(names []string)) {
	scratch(t)
	for _, folder := range []string{"want", "way", "real"} {
		require.NoError(t, os.Mkdir(folder, 0o777))
	}
	plain, names := everyOutput("want")
	through, _ := everyOutput("way")
	connect(names)
	for _, steps := range []string{"2", "4"} {
		succeed(t, "run walk --steps "+steps+plain)
		succeed(t, "run walk --steps "+steps+through)
	}
	for _, name := range names {
		if name != "checkpoint" { // It holds the paths of the others.
			assertSameFiles(t, "want/", "real/", name)
		}
	}
	assert.Equal(t, summarize(t, "run walk --steps 4"), summarize(t, "run walk --resume real/checkpoint"))
	assert.Len(t, must(os.ReadDir("way")), len(names))
}

func TestDanglingLinksAreWrittenThrough(t *testing.T) {
	writeThrough(t, func(names []string) {
		for _, name := range names {
			require.NoError(t, os.Symlink("../real/"+name, "way/"+name))
		}
		fail(t, 2, "run walk --out way/out --record real/out", "--out and --record are both")
	})
}

func bind(t *testing.T, from, to string) {
	to = must(filepath.Abs(to))
	need(t, "mount", unix.Mount(from, to, "", unix.MS_BIND, ""))
	t.Cleanup(func() { assert.NoError(t, unix.Unmount(to, unix.MNT_DETACH)) })
}

func TestFilesMountedFromAnotherDiskAreWrittenThrough(t *testing.T) {
	for name, readOnlyFolder := range map[string]bool{"in a writable folder": false, "in a read-only folder": true} {
		t.Run(name, func(t *testing.T) {
			writeThrough(t, func(names []string) {
				bind(t, "way", "way")
				for _, name := range names {
					put(t, "real/"+name, "")
					put(t, "way/"+name, "")
					bind(t, "real/"+name, "way/"+name)
				}
				if readOnlyFolder {
					require.NoError(t, unix.Mount("", "way", "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY, ""))
				}
			})
		})
	}
}

func TestAFullDiskLosesNoMountedFile(t *testing.T) {
	fill := smallDisk(t)
	put(t, "disk/a.csv", "precious")
	put(t, "a.csv", "")
	bind(t, "disk/a.csv", "a.csv")
	fill(8 << 10)
	fail(t, 1, "run walk --agents 5000 --out a.csv", "no space left on device; its new content is kept in new-")
	assert.Equal(t, "precious", content(t, "a.csv"))
	assert.Len(t, column(t, must(filepath.Glob("new-*-a.csv"))[0], "x"), 5000)
}
