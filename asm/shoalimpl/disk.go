package shoalimpl

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// File is a source file that the program does not embed, with the digest that it had when code was generated from it.
type File struct {
	Name   string
	Digest uint64
}

// OnDisk returns the sum of the digests of source files, as they were when the program was built. It is called from a
// generated file, whose package lies in that folder of its module.
//
// A file counts as unchanged unless the disk shows otherwise, since a program may well run far from its source, or long
// after the source has moved on.
func OnDisk(folder string, files ...File) (sum uint64) {
	_, caller, _, _ := runtime.Caller(1)
	generated := locate(caller, folder)
	for _, f := range files {
		if generated != "" {
			f.Digest = f.asBuilt(generated)
		}
		sum += f.Digest
	}
	return sum
}

// locate returns the path of a generated file, or "". A program built with -trimpath knows only where it lies in its
// module, which is then sought around the working directory.
func locate(caller, folder string) string {
	if filepath.IsAbs(caller) {
		return caller
	}
	dir, err := os.Getwd()
	for before := ""; err == nil && dir != before; before, dir = dir, filepath.Dir(dir) {
		name := filepath.Join(dir, folder, filepath.Base(caller))
		if _, err := os.Stat(name); err == nil {
			return name
		}
	}
	return ""
}

func (f File) asBuilt(generated string) uint64 {
	name := filepath.Join(filepath.Dir(generated), f.Name)
	text, err := os.ReadFile(name)
	digest := Digest(text)
	if errors.Is(err, fs.ErrNotExist) {
		name = filepath.Dir(name) // Its time tells when the file went.
	} else if err != nil || digest == f.Digest {
		return f.Digest
	}
	// Other generated code beside it means that this is not the tree that the program was built from.
	code, _ := os.ReadFile(generated)
	if !bytes.Contains(code, fmt.Appendf(nil, "%#x", f.Digest)) || !predatesProgram(name) {
		return f.Digest
	}
	return digest
}

// predatesProgram tells whether a file, and the link that leads to it, were last changed before the program was built.
func predatesProgram(name string) bool {
	executable, err := os.Executable()
	if err != nil {
		return false
	}
	// go run takes a program from its cache, however old, only if it was built from the present source.
	if key, ok := strings.CutSuffix(filepath.Base(filepath.Dir(executable)), "-d"); ok && len(key) == cacheKeyLength {
		return true
	}
	program, errProgram := os.Stat(executable)
	link, errLink := os.Lstat(name)
	file, errFile := os.Stat(name)
	return errors.Join(errProgram, errLink, errFile) == nil &&
		!link.ModTime().After(program.ModTime()) && !file.ModTime().After(program.ModTime())
}

// cacheKeyLength is the number of hexadecimal digits that name an entry of Go's build cache.
const cacheKeyLength = 64
