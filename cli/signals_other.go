//go:build !unix

package cli

import (
	"os"
	"syscall"
)

var warningSignals []os.Signal

// endingSignals ask the process to end. On Windows, closing the console, logging off and shutting down are SIGTERM.
func endingSignals() []os.Signal { return []os.Signal{syscall.SIGINT, syscall.SIGTERM} }

func surviveClosedPipes() {}
