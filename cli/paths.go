package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/shoal/shoal/internal/atomicfile"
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
	}
	return nil
}

// sameFile reports whether two paths are, or would become, one regular file.
func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst != nil && errSecond != nil && filepath.Base(a) == filepath.Base(b) {
		first, errFirst = os.Stat(filepath.Dir(a))
		second, errSecond = os.Stat(filepath.Dir(b))
		return errFirst == nil && errSecond == nil && os.SameFile(first, second)
	}
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
