package filelock

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

const removesOpenFiles = false

// farByte is the place of the one byte that is locked. Windows bars readers from a locked range, so it is past any end.
func farByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: math.MaxInt32} }

func tryLock(f *os.File) (held bool) {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return errors.Is(windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, farByte()), windows.ERROR_LOCK_VIOLATION)
}

func unlock(f *os.File) { _ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, farByte()) }
