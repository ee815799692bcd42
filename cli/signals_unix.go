//go:build unix

package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// warningSignals say that time is running out. Schedulers send them ahead of a job's limit.
var warningSignals = []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGXCPU, syscall.SIGALRM}

// endingSignals ask the process to end. SIGQUIT is left to the runtime, as the way to see the stacks of a hung model.
func endingSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) { // By nohup.
		return []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	}
	return []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}
}

// surviveClosedPipes makes a write to a standard output that nobody reads an error, and not the death of the process.
// The signal is caught and dropped, because child processes would inherit its being ignored.
func surviveClosedPipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
