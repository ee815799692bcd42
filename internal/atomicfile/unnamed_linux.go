package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// openUnnamed makes a file that vanishes with the process, until link gives it the name. A kill in the middle of a large
// checkpoint then leaves nothing behind. It returns nil where the file system has no such files.
func openUnnamed(name string, perm fs.FileMode) (file *os.File, link func() error) {
	fd, err := unix.Open(filepath.Dir(name), unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, uint32(perm))
	if err != nil {
		return nil, nil
	}
	file, self := os.NewFile(uintptr(fd), name), "/proc/self/fd/"+strconv.Itoa(fd)
	if _, err := os.Stat(self); err != nil {
		_ = file.Close()
		return nil, nil
	}
	return file, func() error { return unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW) }
}
