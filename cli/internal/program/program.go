// Package program says which program this process is, so that a checkpoint or a sweep can tell whether the code that
// carries it on is the code that began it.
package program

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
)

// ID returns one line that names this program. Two programs with equal IDs have the same code.
//
// A program that was built from a clean tree, or from a published version, is named by its source, so that its builds
// for all architectures share an ID. Any other is named by a hash of its executable, which the first call computes.
// Call it before a long run and not after, since by then a new build may have replaced the executable.
func ID() (string, error) { return id() }

var id = sync.OnceValues(func() (string, error) {
	if build, ok := debug.ReadBuildInfo(); ok {
		if source, ok := sourceOf(build); ok {
			return source, nil
		}
	}
	sum, err := hashExecutable()
	if err != nil {
		return "", fmt.Errorf("cannot tell which program this is: %w; make it readable, or build it from a clean Git tree", err)
	}
	return fmt.Sprintf("executable %.16x", sum), nil
})

// sourceOf names the source of a build, unless some of it came from files that no revision or version covers.
func sourceOf(build *debug.BuildInfo) (name string, ok bool) {
	settings := map[string]string{}
	for _, s := range build.Settings {
		settings[s.Key] = s.Value
	}
	switch {
	case build.Path == "command-line-arguments": // A list of files, which may be any part of a package.
		return "", false
	case settings["vcs.revision"] != "" && settings["vcs.modified"] == "false":
		name = "revision " + settings["vcs.revision"]
	case build.Main.Sum != "" && build.Main.Replace == nil:
		name = "version " + build.Main.Version
	default:
		return "", false
	}
	// One revision gives many programs: the main package, the tags, -X and a workspace's versions choose among them.
	choices := sha256.New()
	fmt.Fprintf(choices, "%q %q %q", build.Path, settings["-tags"], linkedStrings(settings["-ldflags"]))
	for _, module := range build.Deps {
		if module.Replace != nil {
			module = module.Replace
		}
		if module.Version == "" || module.Version == "(devel)" { // A folder, through replace or a workspace.
			return "", false
		}
		fmt.Fprintf(choices, " %s@%s", module.Path, module.Version)
	}
	return fmt.Sprintf("%s, build %.6x", name, choices.Sum(nil)), true
}

// linkedStrings returns the linker's flags if they set a variable. The linker's other flags change no behaviour.
func linkedStrings(flags string) string {
	if strings.Contains(flags, "-X") {
		return flags
	}
	return ""
}

func hashExecutable() ([]byte, error) {
	f, err := openExecutable()
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Only read.
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return sum.Sum(nil), err
}

func openExecutable() (*os.File, error) {
	if runtime.GOOS == "linux" {
		// This stays the running code even when a new build has taken its name.
		if f, err := os.Open("/proc/self/exe"); err == nil {
			return f, nil
		}
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}
