package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/filelock"
	"github.com/shoal/shoal/layer"
)

var outputFlags = []string{"out", "checkpoint", "record", "trajectory", "chart", "gif", "png", "cpuprofile"}

// takesStdout reports whether an output goes to the pipe or file that standard output does, as with --out /dev/stdout.
func (c *runCommand) takesStdout() bool {
	stdout, err := os.Stdout.Stat()
	return err == nil && stdout.Mode()&os.ModeDevice == 0 && slices.ContainsFunc(outputFlags, func(flag string) bool {
		output, err := os.Stat(c.Lookup(flag).Value.String())
		return err == nil && os.SameFile(output, stdout)
	})
}

// checkPaths refuses an output that cannot be written, or that would overwrite another of the run's files.
func (c *runCommand) checkPaths() error {
	inputs := []string{"in", "resume"}
	flags := slices.Concat(inputs, outputFlags)
	replaces := map[string]string{"out": "in", "checkpoint": "resume"} // A newer version of the same thing may.
	for i, flag := range flags {
		path := c.Lookup(flag).Value.String()
		if path == "" || slices.Contains(inputs, flag) {
			continue
		}
		for _, other := range flags[:i] {
			if other != replaces[flag] && sameFile(path, c.Lookup(other).Value.String()) {
				return usagef("--%s and --%s are both %s", other, flag, path)
			}
		}
		if err := atomicfile.Probe(path); err != nil {
			return err
		}
		if flag != "checkpoint" && !c.overwrite && isCheckpoint(path) {
			return fmt.Errorf("--%s %s would replace a checkpoint; name another file, or give --overwrite", flag, path)
		}
	}
	return nil
}

func isCheckpoint(path string) bool {
	if !holdsSomething(path) {
		return false
	}
	_, err := layer.OpenCheckpoint(path) // It reads only the first bytes of any other file.
	return err == nil
}

// sameFile reports whether two paths are, or would become, one regular file.
func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if a, b = atomicfile.Target(a), atomicfile.Target(b); errFirst != nil && errSecond != nil && filepath.Base(a) == filepath.Base(b) {
		first, errFirst = os.Stat(filepath.Dir(a))
		second, errSecond = os.Stat(filepath.Dir(b))
		return errFirst == nil && errSecond == nil && os.SameFile(first, second)
	}
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

// lockCheckpoint keeps other processes from saving to path, which may be empty, until unlock is called.
func lockCheckpoint(path string) (unlock func(), err error) {
	if path == "" || atomicfile.IsStream(path) {
		return func() {}, nil
	}
	dir, name := filepath.Split(atomicfile.Target(path))
	unlock, err = filelock.Acquire(dir + "." + name + ".lock")
	if err != nil && !errors.Is(err, filelock.ErrHeld) {
		unlock, err = lockInPlace(path)
	}
	if err != nil {
		return nil, atomicfile.Describe(path, err)
	}
	return unlock, nil
}

// lockInPlace locks a checkpoint whose folder takes no lock file. No save can rename it there, so it can carry the lock.
func lockInPlace(path string) (unlock func(), err error) {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return func() {}, nil // There is nothing to lock.
	}
	if err := filelock.Lock(f); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return func() { _ = filelock.Close(f) }, nil
}
