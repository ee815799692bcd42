package worker

import (
	"os"
	"path/filepath"
	"syscall"
)

// Executable returns a path that stays the running code even when a new build has taken the program's name.
func Executable() (string, error) { return "/proc/self/exe", nil }

// childAttributes ends a child with its parent even before it has reached [Parent], or while it is stopped.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// yieldToParent asks the kernel to kill this process first when memory runs out. It also takes the program's name,
// where ps and top would show "exe". The child works without either.
func yieldToParent() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	_ = os.WriteFile("/proc/self/comm", []byte(filepath.Base(launch.args[0])), 0)
}
