package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/shoal/shoal/internal/atomicfile"
)

// signalError is the cause of a command that a signal ended.
type signalError struct{ signal syscall.Signal }

func (e signalError) Error() string { return "signal: " + e.signal.String() }

func (e signalError) exitCode() int { return 128 + int(e.signal) }

// sameKeystroke is how soon after a SIGINT another is taken for a copy of it. Programs such as timeout send one signal
// to the process and then to its group.
const sameKeystroke = 40 * time.Millisecond

// signals turns the process's signals into the end of a context.
type signals struct {
	cancel         context.CancelCauseFunc
	ignoreWarnings atomic.Bool
	interrupted    time.Time // When the first SIGINT came.
}

type signalsKey struct{}

// catchSignals returns a context that the first signal to end or warn the process cancels. Later signals leave the
// command to save its work, except that a second Ctrl-C ends the process.
func catchSignals() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	s, received := &signals{cancel: cancel}, make(chan os.Signal, 16)
	signal.Notify(received, slices.Concat(endingSignals(), warningSignals)...)
	surviveClosedPipes()
	go func() {
		for next := range received {
			number, _ := next.(syscall.Signal)
			if impatient := s.receive(number, time.Now()); impatient {
				os.Exit(signalError{number}.exitCode())
			}
		}
	}()
	return context.WithValue(ctx, signalsKey{}, s)
}

// receive acts on a signal, and reports whether it is a second Ctrl-C.
func (s *signals) receive(number syscall.Signal, now time.Time) (impatient bool) {
	if s.ignoreWarnings.Load() && slices.Contains(warningSignals, os.Signal(number)) {
		return false
	}
	s.cancel(signalError{number})
	if number != syscall.SIGINT {
		return false
	}
	if s.interrupted.IsZero() {
		s.interrupted = now
	}
	return now.Sub(s.interrupted) > sameKeystroke
}

// ignoreWarnings is for a command that has nothing to save. Stopping at a warning would lose all its work, and it may
// yet finish in the time that is left.
func ignoreWarnings(ctx context.Context) {
	if s, ok := ctx.Value(signalsKey{}).(*signals); ok {
		s.ignoreWarnings.Store(true)
	}
}

// awaitOpen calls work, which opens or reads path, at a point where the command has nothing to save. On a pipe or a terminal
// that may take for ever, and no context can interrupt it, so a signal then ends the process.
func awaitOpen(ctx context.Context, path string, work func() error) error {
	if !atomicfile.IsStream(path) {
		return work()
	}
	defer context.AfterFunc(ctx, func() {
		if ended, ok := errors.AsType[signalError](context.Cause(ctx)); ok {
			os.Exit(ended.exitCode())
		}
	})()
	return work()
}
