//go:build !linux

package atomicfile

import (
	"io/fs"
	"os"
)

func openUnnamed(string, fs.FileMode) (file *os.File, link func() error) { return nil, nil }
