package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/namedfile"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

const noteFile = "file "

// namedFiles has the digest of each file that a run's parameters name, by its path.
type namedFiles map[string]string

// namedFiles leaves out the command's own outputs, which a parameter such as a label may name by chance.
func (c *runCommand) namedFiles(params model.Params) namedFiles {
	files := namedfile.Sums(params, nil)
	maps.DeleteFunc(files, func(path, _ string) bool {
		return slices.ContainsFunc(outputFlags, func(flag string) bool { return sameFile(path, c.Lookup(flag).Value.String()) })
	})
	return files
}

// change names a file that is not as it was when a checkpoint's run began, or returns "".
func (n namedFiles) change(saved *layer.Checkpoint) string {
	for _, note := range slices.Sorted(maps.Keys(saved.Notes)) {
		if path, ok := strings.CutPrefix(note, noteFile); ok && n[path] != saved.Notes[note] {
			return fmt.Sprintf("the file %.200s, which a parameter names, has changed or gone since it was saved", path)
		}
	}
	return ""
}

// addTo notes the files of a run that starts at saved, which is nil at tick 0. One that has appeared since the run began
// is left out, as one that the model writes.
func (n namedFiles) addTo(notes map[string]string, saved *layer.Checkpoint) {
	for path, sum := range n {
		if saved == nil || lineageOf(saved).program == "" || saved.Notes[noteFile+path] != "" {
			notes[noteFile+path] = sum
		}
	}
}
