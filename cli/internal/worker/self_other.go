//go:build !linux

package worker

import (
	"fmt"
	"os"
	"syscall"
)

// original is the program's file when this process began, or nil.
var original = func() os.FileInfo {
	path, _ := os.Executable()
	info, _ := os.Stat(path)
	return info
}()

// Executable returns the program's path, unless a new build has taken it.
func Executable() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	now, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if original == nil || now.Size() != original.Size() || !now.ModTime().Equal(original.ModTime()) {
		return "", fmt.Errorf("%s was replaced while it ran", path)
	}
	return path, nil
}

func childAttributes() *syscall.SysProcAttr { return nil }

func yieldToParent() {}
