package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	ossignal "os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/layer"
)

// shell prepares a shell command in which "$0" is the program. It does not outlive the test.
func shell(t *testing.T, command string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command, must(os.Executable()))
	cmd.Env = append(os.Environ(), beProgram+"=1")
	return cmd
}

// underWay starts a command that records to r.csv, and waits until it has recorded tick 0.
func underWay(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	require.NoError(t, cmd.Start())
	await(t, "the run starts", func() bool {
		record, _ := os.ReadFile("r.csv")
		return strings.Count(string(record), "\n") > 1
	})
	return cmd
}

func exitCode(t *testing.T, cmd *exec.Cmd) int {
	require.Error(t, cmd.Wait())
	return cmd.ProcessState.ExitCode()
}

const endless = `exec "$0" run walk --steps 1e9 --checkpoint c --record r.csv --set pause_ms=`

func TestSignalsSaveAWholeTick(t *testing.T) {
	ossignal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // If the tests are under nohup, their children must not be.
	defer ossignal.Reset(syscall.SIGHUP)
	for _, signal := range []syscall.Signal{
		syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGXCPU, syscall.SIGALRM,
	} {
		t.Run(signal.String(), func(t *testing.T) {
			scratch(t)
			cmd := shell(t, endless+"5 --out out.csv")
			require.NoError(t, underWay(t, cmd).Process.Signal(signal))
			await(t, "the checkpoint", exists("c"))
			assert.Equal(t, 128+int(signal), exitCode(t, cmd))
			assert.NoFileExists(t, "out.csv")

			steps := fmt.Sprint(" --steps ", must(layer.OpenCheckpoint("c")).Tick+2)
			assert.Equal(t, summarize(t, "run walk --record whole.csv"+steps), summarize(t, "run walk --resume c --record r.csv"+steps))
			assertSameFiles(t, "whole", "r", ".csv")
		})
	}
}

func TestRepeatedSignalsStillSave(t *testing.T) {
	scratch(t)
	cmd := underWay(t, shell(t, endless+"300"))
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGTERM, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGINT} {
		time.Sleep(5 * time.Millisecond) // The system merges signals that are pending together.
		require.NoError(t, cmd.Process.Signal(signal))
	}
	assert.Greater(t, exitCode(t, cmd), 128)
	_, err := layer.OpenCheckpoint("c")
	assert.NoError(t, err)
}

func TestASecondCtrlCEndsTheProcess(t *testing.T) {
	scratch(t)
	cmd := underWay(t, shell(t, endless+"1e6"))
	go func() {
		for cmd.Process.Signal(syscall.SIGINT) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	assert.Equal(t, 130, exitCode(t, cmd))
}

func TestSignalsThatDoNotEndARun(t *testing.T) {
	for signal, command := range map[syscall.Signal]string{
		syscall.SIGHUP:  `trap "" HUP; ` + endless + "1",                         // As nohup does.
		syscall.SIGUSR1: strings.Replace(endless, "--checkpoint c", "", 1) + "1", // There is nothing to save.
	} {
		scratch(t)
		cmd := underWay(t, shell(t, command))
		require.NoError(t, cmd.Process.Signal(signal))
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM)) // Of pending signals, the lower number comes first.
		assert.Equal(t, 143, exitCode(t, cmd), signal)
	}
}

func TestASignalEndsARunThatWaitsForAPipe(t *testing.T) {
	for _, flag := range []string{"--in", "--resume", "--trajectory"} {
		scratch(t)
		require.NoError(t, syscall.Mkfifo("pipe", 0o666))
		cmd := shell(t, `exec "$0" run walk --checkpoint c `+flag+" pipe")
		require.NoError(t, cmd.Start())
		await(t, "the lock, which follows the handlers", exists(".c.lock"))
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		assert.Equal(t, 143, exitCode(t, cmd), flag)
	}
}

func TestAClosedPipeDoesNotPreventTheSave(t *testing.T) {
	scratch(t)
	cmd := shell(t, endless+"1 --trajectory /dev/stdout 2>&1")
	out := must(cmd.StdoutPipe())
	require.NoError(t, cmd.Start())
	must(bufio.NewReader(out).ReadString('\n'))
	require.NoError(t, out.Close())
	assert.Equal(t, 1, exitCode(t, cmd))
	saved, err := layer.OpenCheckpoint("c")
	require.NoError(t, err)

	// The note that it carries on is the first thing that a repeated command writes.
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	cmd = shell(t, fmt.Sprint(endless, "1 --steps ", saved.Tick+1))
	cmd.Stderr = writer
	require.NoError(t, reader.Close())
	require.NoError(t, cmd.Run())
	require.NoError(t, writer.Close())
	succeed(t, fmt.Sprint("run walk --record whole.csv --steps ", saved.Tick+1))
	assertSameFiles(t, "whole", "r", ".csv")
}
