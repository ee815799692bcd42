package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func isFixed(error) bool { return false }

// isOpenElsewhere reports whether a rename failed because another program has the file open.
func isOpenElsewhere(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

func namedDescriptor(string) (descriptor uintptr, ok bool) { return 0, false }

func duplicate(handle uintptr, name string) (*os.File, error) {
	var copied windows.Handle
	self := windows.CurrentProcess()
	if err := windows.DuplicateHandle(self, windows.Handle(handle), self, &copied, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), name), nil
}
