package cli_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
)

func exists(path string) func() bool {
	return func() bool {
		_, err := os.Stat(path)
		return err == nil
	}
}

// kills returns how many times a test kills a process.
func kills() int { return testmode.Size(4, 25) }

func TestKillsLoseNoCheckpoint(t *testing.T) {
	scratch(t)
	const run = "run walk --agents 10000 --checkpoint c --checkpoint-every 1 --record r.csv"
	succeed(t, run+" --steps 1")
	r, tick := rand.New(rand.NewPCG(1, 1)), uint64(1)
	for range kills() {
		before := must(os.Stat("c"))
		cmd := spawn(t, run+" --steps 1e6")
		await(t, "a checkpoint", func() bool { return !before.ModTime().Equal(must(os.Stat("c")).ModTime()) })
		time.Sleep(time.Duration(r.IntN(8000)) * time.Microsecond)
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
		saved, err := layer.OpenCheckpoint("c")
		require.NoError(t, err)
		require.Greater(t, saved.Tick, tick)
		tick = saved.Tick
	}
	steps := fmt.Sprint(" --steps ", tick+1)
	assert.Equal(t, summarize(t, "run walk --agents 10000 --record whole.csv"+steps), summarize(t, run+" --resume c"+steps))
	assert.Equal(t, content(t, "whole.csv"), content(t, "r.csv"))
}

// smallDisk mounts a file system of 1 MiB on the folder "disk". fill leaves that many bytes of it free.
func smallDisk(t *testing.T) (fill func(free int64)) {
	scratch(t)
	disk := must(filepath.Abs("disk"))
	require.NoError(t, os.Mkdir(disk, 0o777))
	need(t, "mount", unix.Mount("tmpfs", disk, "tmpfs", 0, "size=1m"))
	t.Cleanup(func() { assert.NoError(t, unix.Unmount(disk, unix.MNT_DETACH)) })
	return func(free int64) {
		require.ErrorIs(t, os.WriteFile("disk/filler", make([]byte, 2<<20), 0o666), syscall.ENOSPC)
		require.NoError(t, os.Truncate("disk/filler", must(os.Stat("disk/filler")).Size()-free))
	}
}

func TestAFullDiskLosesNoCheckpointOrTable(t *testing.T) {
	fill := smallDisk(t)
	succeed(t, "run walk --agents 5000 --checkpoint disk/c --out disk/a.csv")
	checkpoint, agents := content(t, "disk/c"), content(t, "disk/a.csv")
	for _, free := range []int64{0, 40 << 10} {
		fill(free)
		fail(t, 1, "run walk --resume disk/c --steps 20 --checkpoint disk/c", "cannot write disk/c: no space left on device")
		fail(t, 1, "run walk --resume disk/c --steps 20 --out disk/a.csv", "cannot write disk/a.csv: no space left on device")
		fail(t, 1, "run walk --steps 5000 --record disk/r.csv", "no space left on device")
		require.NoError(t, os.Remove("disk/r.csv"))
		assert.Equal(t, checkpoint, content(t, "disk/c"))
		assert.Equal(t, agents, content(t, "disk/a.csv"))
		assert.Empty(t, must(filepath.Glob("disk/.shoal-*")))
	}
}

func TestAFailedCheckpointAtTheEndLosesNoOtherOutput(t *testing.T) {
	smallDisk(t)(0)
	fail(t, 1, "run walk --checkpoint disk/c --out a.csv", "no space left on device")
	assert.Equal(t, 21, strings.Count(content(t, "a.csv"), "\n"))
}

func TestProgressShowsOnATerminalOnly(t *testing.T) {
	const run = "run walk --steps 4 --set pause_ms=60"
	assert.Empty(t, execute(t, run).stderr)

	outer, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	need(t, "terminal", err)
	require.NoError(t, unix.IoctlSetPointerInt(int(outer.Fd()), unix.TIOCSPTLCK, 0))
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(int(outer.Fd()), unix.TIOCGPTN))), os.O_RDWR|unix.O_NOCTTY, 0))
	var stdout strings.Builder
	require.Zero(t, toys(&stdout, terminal).Execute(t.Context(), strings.Fields(run)))
	fmt.Fprint(terminal, "end")
	var shown []byte
	for buffer := make([]byte, 4096); !strings.HasSuffix(string(shown), "end"); {
		shown = append(shown, buffer[:must(outer.Read(buffer))]...)
	}
	require.NoError(t, errors.Join(terminal.Close(), outer.Close()))
	assert.Regexp(t, `\d+% .*\(\d/4`, string(shown))
	assert.NotContains(t, stdout.String(), "%")
}
