package cli_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/testmode"
)

func TestARunThatEndsItsProcessFailsAlone(t *testing.T) {
	scratch(t)
	const sweep = "sweep hazard --seeds 300 --set from=200 --set to=200 --vary act=exit,goroutine,kill --workers 3 --out s"
	o := launch(t, sweep)
	require.Equal(t, 1, o.code, o.stderr)
	assert.Contains(t, o.stdout, "897 runs done, 3 failed, 0 not finished")
	assert.Contains(t, o.stderr, "goroutine ", "a panic's stack is shown")
	reasons := column(t, "s/results.csv", "error")
	assert.Equal(t, "its process ended with exit status 7", reasons[200])
	assert.Equal(t, "panic: astray", reasons[500])
	assert.Equal(t, "its process was killed, most likely for want of memory", reasons[800])
	assert.Equal(t, o.stdout, launch(t, sweep).stdout)
	assert.Len(t, journalled("s"), 900)
}

func TestARunThatOthersStarvedDoesNotFail(t *testing.T) {
	for _, flags := range []string{"--set act=crowded --workers 2 --set to=1", "--set act=leak --workers 1 --set to=2"} {
		scratch(t)
		o := launch(t, "sweep hazard --seeds 4 --out s "+flags)
		assert.Equal(t, outcome{stdout: "s/results.csv: 4 runs done, 0 failed, 0 not finished\n"}, o, flags)
		assert.Len(t, journalled("s"), 4)
	}
}

func TestProcessesAreReusedFromRunToRun(t *testing.T) {
	scratch(t)
	require.Zero(t, launch(t, "sweep hazard --seeds 500 --set act=sign --workers 2 --out s").code)
	assert.Contains(t, []int{1, 2}, len(signs("process-*")))
}

func TestProcessesChangeNoByte(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "x,y\n1,2\n3,4\n")
	const sweep = "sweep walk --seeds 300 --seed 1 --vary stride=-1,0.1,2 --set fail_seed=7 --set panic_seed=1 --set label=\xff --in in.csv --steps 3 --out "
	assert.Contains(t, launch(t, sweep+"apart --workers 3").stdout, "596 runs done, 304 failed")
	execute(t, sweep+"within")
	assert.Equal(t, content(t, "within/results.csv"), content(t, "apart/results.csv"))
}

func TestSlowRunsAfterQuickOnesAreSharedOut(t *testing.T) {
	scratch(t)
	// Neither of the last two runs ends until the other has begun.
	o := launch(t, "sweep hazard --seeds 3000 --set act=meet --set from=2998 --workers 2 --out s")
	assert.Zero(t, o.code, o.stderr)
}

func TestWhatAModelPrintsIsShown(t *testing.T) {
	scratch(t)
	o := launch(t, "sweep hazard --seeds 2 --set act=print --workers 1 --out s")
	assert.Equal(t, outcome{0, "out 0\nout 1\ns/results.csv: 2 runs done, 0 failed, 0 not finished\n", "err 0\nerr 1\n"}, o)
}

// hanging starts a sweep in a process group of its own, and returns once 50 runs have ended and the next one waits.
func hanging(t *testing.T, program string) (sweep *launched, running int) {
	scratch(t)
	sweep = prepare(t, program, strings.Fields("sweep hazard --seeds 60 --set act=hang --set from=50 --workers 1 --out s")...)
	sweep.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	sweep.start(t)
	await(t, "the run that hangs", func() bool { return len(signs("process-*")) > 0 })
	return sweep, signs("process-*")[0]
}

func gone(pid int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err != nil || strings.Contains(string(status), ") Z ")
}

func TestSignalsEndASweepWithItsRowsKept(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		for target, sign := range map[string]int{"process": 1, "group": -1} {
			t.Run(fmt.Sprint(signal, " to the ", target), func(t *testing.T) {
				sweep, running := hanging(t, must(os.Executable()))
				require.NoError(t, syscall.Kill(sign*sweep.Process.Pid, signal))
				o := sweep.finish()
				assert.Equal(t, 128+int(signal), o.code)
				assert.Contains(t, o.stderr, "50 finished runs are kept")
				assert.Len(t, journalled("s"), 50)
				assert.True(t, gone(running))
			})
		}
	}
}

func TestCtrlCFailsNoRunEvenInItsLastAttempt(t *testing.T) {
	scratch(t)
	sweep := prepare(t, must(os.Executable()), strings.Fields("sweep hazard --seeds 1 --set act=hang --out s")...)
	sweep.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	sweep.start(t)
	await(t, "the first attempt", func() bool { return len(signs("process-*")) == 1 })
	require.NoError(t, syscall.Kill(signs("process-*")[0], syscall.SIGINT))
	await(t, "the last attempt", func() bool { return len(signs("process-*")) == 2 })
	require.NoError(t, syscall.Kill(-sweep.Process.Pid, syscall.SIGINT))
	assert.Equal(t, 130, sweep.finish().code)
	assert.Empty(t, journalled("s"))
}

func TestNoChildOutlivesAKilledSweep(t *testing.T) {
	sweep, running := hanging(t, must(os.Executable()))
	require.NotEqual(t, sweep.Process.Pid, running)
	require.NoError(t, sweep.Process.Kill())
	await(t, "the child's end", func() bool { return gone(running) })
	sweep.finish()
}

func TestASweepOutlivesItsProgramAndItsJournal(t *testing.T) {
	program := rebuild(t)
	sweep, running := hanging(t, program)
	require.NoError(t, os.Remove(program))
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\nexit 1\n"), 0o777))
	require.NoError(t, os.RemoveAll("s/runs"))
	require.NoError(t, syscall.Kill(running, syscall.SIGKILL))
	sign("go", 0)
	assert.Equal(t, outcome{stdout: "s/results.csv: 60 runs done, 0 failed, 0 not finished\n"}, sweep.finish())
}

func TestKillsLoseNoResult(t *testing.T) {
	scratch(t)
	const sweep, runs = "sweep walk --seeds 2000 --vary mortality=0,0.1 --steps 5 --out ", 4000
	r := rand.New(rand.NewPCG(2, 2))
	for range testmode.Size(4, 25) {
		before := len(journalled("s"))
		cmd := spawn(t, sweep+"s")
		await(t, "a result", func() bool { return len(journalled("s")) > before || before == runs })
		time.Sleep(time.Duration(r.IntN(3000)) * time.Microsecond)
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // It may have finished.
	}
	succeed(t, sweep+"s")
	succeed(t, sweep+"whole")
	assert.Equal(t, content(t, "whole/results.csv"), content(t, "s/results.csv"))
	assert.Len(t, journalled("s"), runs, "no finished run was made again")
}

func TestAFullDiskLosesNoResult(t *testing.T) {
	fill := smallDisk(t)
	const sweep = "sweep walk --seeds 1000 --steps 1 --out "
	fill(20 << 10)
	fail(t, 1, sweep+"disk/s", "no space left on device")
	require.NotEmpty(t, journalled("disk/s"))
	fill(36 << 10) // Room for the other runs, but not for results.csv.
	fail(t, 1, sweep+"disk/s", "cannot write disk/s/results.csv: no space left on device")
	assert.NoFileExists(t, "disk/s/results.csv")
	require.NoError(t, os.Remove("disk/filler"))
	succeed(t, sweep+"disk/s")
	succeed(t, sweep+"whole")
	assert.Equal(t, content(t, "whole/results.csv"), content(t, "disk/s/results.csv"))
	assert.Len(t, journalled("disk/s"), 1000, "no finished run was made again")
}
