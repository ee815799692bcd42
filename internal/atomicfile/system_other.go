//go:build !unix && !windows

package atomicfile

import "os"

func isFixed(error) bool { return false }

func isOpenElsewhere(error) bool { return false }

func namedDescriptor(string) (descriptor uintptr, ok bool) { return 0, false }

func duplicate(_ uintptr, name string) (*os.File, error) {
	return os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
}
