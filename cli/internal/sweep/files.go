package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"sync"
)

// A model may open a file that one of its parameters names, and then its results depend on that file's content too.

// hashFiles returns the SHA-256 of each readable file that a text parameter names, by that name as a manifest stores it.
func (p *Plan) hashFiles() map[string]string {
	values := map[string][]string{}
	for name, value := range p.Params.Map() {
		values[name] = []string{value}
	}
	for _, axis := range p.Axes {
		values[axis.Name] = axis.Values
	}
	sums := map[string]string{}
	for name, paths := range values {
		if _, err := p.Params.With(name, "any text"); err != nil {
			continue // A number or a bool.
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			if sum, err := hashFile(path); err == nil {
				sums[storable(path)] = sum
			}
		}
	}
	return sums
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // Only read.
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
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
			sum, err = hashFile(path)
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
