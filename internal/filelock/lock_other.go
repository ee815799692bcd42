//go:build (!unix || aix) && !windows

package filelock

import "os"

const removesOpenFiles = true

func tryLock(*os.File) (held bool) { return false }

func unlock(*os.File) {}
