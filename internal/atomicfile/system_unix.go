//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// isFixed reports whether err says that a folder's entries cannot be changed, although the files in it may be.
func isFixed(err error) bool {
	return errors.Is(err, unix.EBUSY) || errors.Is(err, unix.EXDEV) || errors.Is(err, unix.EROFS) || errors.Is(err, fs.ErrPermission)
}

func isOpenElsewhere(error) bool { return false }

// namedDescriptor returns N for a path that leads to /dev/fd/N, as /dev/stdout does, if N was inherited for writing.
func namedDescriptor(path string) (descriptor uintptr, ok bool) {
	descriptors, err := filepath.EvalSymlinks("/dev/fd")
	if err != nil {
		return 0, false
	}
	for hop := range hops(path) {
		if n, err := strconv.ParseUint(filepath.Base(hop), 10, 31); err == nil && filepath.Dir(hop) == descriptors {
			own, errOwn := unix.FcntlInt(uintptr(n), unix.F_GETFD, 0)
			mode, errMode := unix.FcntlInt(uintptr(n), unix.F_GETFL, 0)
			return uintptr(n), errOwn == nil && errMode == nil && own&unix.FD_CLOEXEC == 0 && mode&unix.O_ACCMODE != unix.O_RDONLY
		}
	}
	return 0, false
}

func duplicate(descriptor uintptr, name string) (*os.File, error) {
	copied, err := unix.FcntlInt(descriptor, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), name), nil
}
