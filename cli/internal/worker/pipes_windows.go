package worker

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func pipe() (r, w *os.File, err error) { return os.Pipe() }

// bequeath gives the child two files, and returns their numbers there.
func bequeath(cmd *exec.Cmd, in, out *os.File) (uintptr, uintptr) {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, handle := range handles {
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT) // If this fails, so does the start.
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return in.Fd(), out.Fd()
}

// inherited opens a pipe by its number, and keeps it from the programs that this one starts.
func inherited(number uintptr) *os.File {
	syscall.CloseOnExec(syscall.Handle(number))
	return os.NewFile(number, "pipe")
}

func signalled(state *os.ProcessState) bool {
	return windows.NTStatus(state.ExitCode()) == windows.STATUS_CONTROL_C_EXIT
}
