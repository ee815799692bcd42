//go:build unix

package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// pipe differs from [os.Pipe] in that the runtime does not poll it, and so does not wake for each message that arrives
// while nobody is reading.
func pipe() (r, w *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		return nil, nil, os.NewSyscallError("pipe", err)
	}
	return inherited(uintptr(ends[0])), inherited(uintptr(ends[1])), nil
}

// bequeath gives the child two files, and returns their numbers there.
func bequeath(cmd *exec.Cmd, in, out *os.File) (uintptr, uintptr) {
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{in, out}, childAttributes()
	return 3, 4
}

// inherited opens a pipe by its number, and keeps it from the programs that this one starts.
func inherited(number uintptr) *os.File {
	syscall.CloseOnExec(int(number))
	return os.NewFile(number, "pipe")
}

func signalled(state *os.ProcessState) bool { return !state.Exited() }
