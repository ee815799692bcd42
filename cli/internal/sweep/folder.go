package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/shoal/shoal/internal/atomicfile"
)

// What a sweep's folder holds.
const (
	manifestFile = "sweep.json"
	programsFile = "programs.txt"
	resultsFile  = "results.csv"
	journalDir   = "runs"
)

// Folder is a sweep on disk. Any number of processes, on any machines that share it, may work in it at once.
type Folder struct {
	plan     Plan
	dir      string
	access   Access
	salt     uint32
	files    *namedFiles
	entries  []entry  // For each run, as of the last scan.
	journals []string // The files that entries point into.
}

// Access says who opens a folder.
type Access struct {
	Program     string            // The ID of the program that is to make runs, or "" if it only merges.
	AcceptFiles bool              // Whether the files that parameters name may change.
	AcceptCode  bool              // Whether rows that different programs made may stand in one file.
	Note        func(text string) // Tells the user something that is no error.
}

// Open claims dir for the plan, making it if need be, and finds the runs that are finished. It refuses a folder that
// belongs to another sweep or another program.
func Open(ctx context.Context, dir string, plan Plan, access Access) (*Folder, error) {
	runs, err := plan.Runs()
	if err != nil {
		return nil, err
	}
	f := &Folder{plan: plan, dir: dir, access: access, entries: make([]entry, runs)}
	// Results are looked for first: another shard of this sweep writes them only after the manifest.
	_, errResults := os.Lstat(f.Results())
	stored, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if errResults == nil {
			return nil, fmt.Errorf("%s has a %s but no %s, so it belongs to something else; choose another folder", dir, resultsFile, manifestFile)
		}
		stored, err = f.create(ctx)
	}
	if err == nil {
		err = f.join(stored)
	}
	if err == nil {
		err = atomicfile.Probe(f.Results())
	}
	if err == nil {
		err = f.Scan()
	}
	return f, err
}

// Results returns the path of results.csv.
func (f *Folder) Results() string { return filepath.Join(f.dir, resultsFile) }

// create writes the manifest, and returns the one that the folder then has: another process may have been first.
func (f *Folder) create(ctx context.Context) (m manifest, err error) {
	if _, err := os.Stat(filepath.Join(f.dir, journalDir)); err != nil && f.access.Program == "" {
		return m, fmt.Errorf("%s holds no sweep to merge: check --out, or leave out --merge", f.dir)
	}
	// The folder will be tied to the table, mistakes and all, so the table must be known to load.
	if f.plan.Table != nil {
		err = f.tryTable(ctx)
	} else {
		err = f.plan.checkChosen(len(f.entries))
	}
	if err != nil {
		return m, err
	}
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return m, err
	}
	if m = f.plan.manifest(); !f.access.AcceptFiles {
		m.Files = f.plan.hashFiles()
	}
	err = claim(filepath.Join(f.dir, manifestFile), append(m.text(), '\n'))
	if errors.Is(err, fs.ErrExist) {
		return readManifest(f.dir)
	}
	return m, err
}

// join refuses another sweep's manifest, and takes from its own sweep's what was decided when that began.
func (f *Folder) join(stored manifest) (err error) {
	if in := f.plan.Table; in != nil && stored.Format == firstFormat && len(in.Options().Flags()) == 0 {
		if f.plan.Table, err = in.ReadAs(stored.Reading); err != nil {
			return err
		}
	}
	if difference := stored.differs(f.plan.manifest()); difference != "" {
		return fmt.Errorf("%s belongs to another sweep: %s; choose another folder", f.dir, difference)
	}
	f.salt, f.plan.fromTable = stored.salt(), stored.FromTable
	f.plan.unused, f.plan.adopted = stored.Unused, stored.Format == firstFormat
	if f.access.AcceptFiles {
		stored.Files = nil
	}
	f.files = newNamedFiles(&f.plan, stored.Files)
	return nil
}

// Scan finds the runs that are finished by now. A row of results.csv counts as a journal's line does, so that either
// may be lost.
func (f *Folder) Scan() error {
	clear(f.entries)
	programs, err := f.scanJournals()
	if err != nil {
		return err
	}
	if f.Status(Whole).Done < len(f.entries) {
		if err := f.scanResults(); err != nil {
			return err
		}
	}
	return f.admit(programs)
}

// state is how far a run has come. Of two records of one run, the one with the greater state counts.
type state uint8

const (
	missing state = iota
	failed
	done
)

func (r result) state() state {
	if r.failed {
		return failed
	}
	return done
}

// entry says where in the journals a run's cells are. Their size is 0 if only results.csv has them.
type entry struct {
	offset  int64
	journal int32
	size    int32
	state   state
}

func (e *entry) update(found entry) {
	if found.state > e.state {
		*e = found
	}
}

// Status counts runs.
type Status struct{ Done, Failed, Missing int }

// Status counts a shard's runs.
func (f *Folder) Status(shard Shard) Status {
	var counts [done + 1]int
	for i := shard.Index; i < len(f.entries); i += shard.Count {
		counts[f.entries[i].state]++
	}
	return Status{counts[done], counts[failed], counts[missing]}
}
