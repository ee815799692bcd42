package sweep

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/shoal/shoal/cli/internal/namedfile"
)

// hashFiles returns the SHA-256 of each readable file that a text parameter names, by that name as a manifest stores it.
func (p *Plan) hashFiles() map[string]string {
	varied, sums := map[string][]string{}, map[string]string{}
	for _, axis := range p.Axes {
		varied[axis.Name] = axis.Values
	}
	for path, sum := range namedfile.Sums(p.Params, varied) {
		sums[storable(path)] = sum
	}
	return sums
}

// namedFiles holds the files that parameters name to the content that they had when the sweep began.
type namedFiles struct {
	plan  *Plan
	sums  map[string]string // As hashFiles returned them then.
	fixed []string          // The values of the parameters that do not vary.

	mu       sync.Mutex
	verified map[string]os.FileInfo // Each file as it was when its hash last matched.
}

func newNamedFiles(plan *Plan, sums map[string]string) *namedFiles {
	fixed := slices.Sorted(maps.Values(plan.fixed(plan.Params)))
	return &namedFiles{plan: plan, sums: sums, fixed: fixed, verified: map[string]os.FileInfo{}}
}

// CheckFiles fails if a file that the parameters of a shard's runs name has changed since the sweep began.
func (f *Folder) CheckFiles(shard Shard) error {
	if len(f.files.sums) == 0 {
		return nil
	}
	paths := map[string]bool{}
	for i := shard.Index; i < len(f.entries); i += shard.Count {
		for path := range f.files.of(i) {
			paths[path] = true
		}
	}
	return f.files.check(slices.Values(slices.Sorted(maps.Keys(paths))))
}

// of yields the files that a run's parameters name.
func (n *namedFiles) of(index int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, value := range n.fixed {
			if n.sums[storable(value)] != "" && !yield(value) {
				return
			}
		}
		for _, value := range n.plan.varied(index) {
			if n.sums[storable(value)] != "" && !yield(value) {
				return
			}
		}
	}
}

// checkRun is called as a run ends, since a file may change at any time in a long sweep.
func (n *namedFiles) checkRun(index int) error {
	if len(n.sums) == 0 {
		return nil
	}
	return n.check(n.of(index))
}

// check reads a file again only if it looks different from when it was last verified.
func (n *namedFiles) check(paths iter.Seq[string]) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	for path := range paths {
		now, err := os.Stat(path)
		if then := n.verified[path]; err == nil && then != nil && os.SameFile(now, then) && now.Size() == then.Size() && now.ModTime().Equal(then.ModTime()) {
			continue
		}
		var sum string
		if err == nil {
			sum, err = namedfile.Sum(path)
		}
		const wayOut = "restore it, choose another folder, or give --accept-changed-files if no result depends on the change"
		if err != nil {
			return fmt.Errorf("a parameter names a file that the sweep began with, and now %w; %s", err, wayOut)
		}
		if sum != n.sums[storable(path)] {
			return fmt.Errorf("a parameter names the file %s, which has changed since the sweep began; %s", path, wayOut)
		}
		n.verified[path] = now
	}
	return nil
}
