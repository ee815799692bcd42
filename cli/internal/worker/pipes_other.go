//go:build !unix && !windows

package worker

import (
	"errors"
	"os"
	"os/exec"
)

// Here no child can be started, so only pipe is ever called.

func pipe() (r, w *os.File, err error)                          { return nil, nil, errors.ErrUnsupported }
func bequeath(*exec.Cmd, *os.File, *os.File) (uintptr, uintptr) { return 0, 0 }
func inherited(number uintptr) *os.File                         { return os.NewFile(number, "pipe") }
func signalled(*os.ProcessState) bool                           { return false }
