package atomicfile

import (
	"iter"
	"os"
	"path/filepath"
)

// maxLinks ends a cycle of symbolic links. Opening the path then reports it.
const maxLinks = 255

// hops yields path, and then what each symbolic link in turn points at. Each has the links among its folders resolved.
func hops(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for range maxLinks {
			// Nothing is cleaned before it is resolved, since "link/.." is not ".".
			dir, name := filepath.Split(path)
			if dir, err := filepath.EvalSymlinks(dir + "."); err == nil {
				path = filepath.Join(dir, name)
			}
			next, err := os.Readlink(path)
			if !yield(path) || err != nil {
				return
			}
			if !filepath.IsAbs(next) {
				next = filepath.Dir(path) + string(filepath.Separator) + next
			}
			path = next
		}
	}
}

// Target returns the file that writing to path changes or makes: the end of its symbolic links.
func Target(path string) (target string) {
	for hop := range hops(path) {
		target = hop
	}
	return target
}

// IsStream reports whether path can only be appended to. It is a device, a pipe, or a file that the process was started
// with, as by a shell's redirection.
func IsStream(path string) bool {
	file, err := os.Stat(path)
	if err != nil || file.IsDir() {
		return false
	}
	_, shared := inherited(path)
	return shared || !file.Mode().IsRegular()
}

// OpenStream opens a path for which [IsStream] holds. A file that the process was started with is not opened afresh: it
// keeps the one position that the shell and other commands write at too.
func OpenStream(path string) (*os.File, error) {
	if descriptor, ok := inherited(path); ok {
		return duplicate(descriptor, path)
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

// inherited returns the descriptor, or on Windows the handle, by which the process was handed path for writing.
func inherited(path string) (descriptor uintptr, ok bool) {
	if descriptor, ok = namedDescriptor(path); ok {
		return descriptor, true
	}
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return 0, false
	}
	for _, standard := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := standard.Stat(); err == nil && os.SameFile(file, info) {
			return standard.Fd(), true
		}
	}
	return 0, false
}
