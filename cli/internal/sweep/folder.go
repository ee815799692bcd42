package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/atomicfile"
)

// What a sweep's folder holds.
const (
	manifestFile = "sweep.json"
	resultsFile  = "results.csv"
	journalDir   = "runs"
)

// Folder is a sweep on disk. Any number of processes, on any machines that share it, may work in it at once.
type Folder struct {
	plan     *Plan
	dir      string
	salt     uint32   // Of the manifest. It starts each entry's checksum, so that no other sweep's entry passes.
	entries  []entry  // For each run, where its result is, as of the last scan.
	journals []string // The files that entries point into.
}

// manifest is all that the results depend on.
type manifest struct {
	Format    int               `json:"format"`
	Model     string            `json:"model"`
	Fixed     map[string]string `json:"parameters"`
	Axes      []Axis            `json:"vary"`
	FirstSeed uint64            `json:"first_seed"`
	Seeds     int               `json:"seeds"`
	Steps     uint64            `json:"steps"`
	Table     string            `json:"table_sha256"`
	Metrics   []string          `json:"metrics"`
}

// Open claims dir for the plan, making it if need be, and finds the runs that are finished. It refuses a folder that
// belongs to another sweep.
func Open(dir string, plan *Plan) (*Folder, error) {
	runs, err := plan.Runs()
	if err != nil {
		return nil, err
	}
	ours := manifest{1, plan.Model.Name, plan.Fixed(), plan.Axes, plan.FirstSeed, plan.Seeds, plan.Steps, "", model.Names(plan.Model.Metrics)}
	if plan.Table != nil {
		ours.Table = plan.Table.SHA256()
	}
	text, err := json.MarshalIndent(ours, "", "  ")
	if err != nil {
		return nil, err
	}
	f := &Folder{plan: plan, dir: dir, salt: crc32.ChecksumIEEE(text), entries: make([]entry, runs)}
	if err := f.claim(ours, text); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, journalDir), 0o777); err != nil {
		return nil, err
	}
	if err := atomicfile.Probe(f.Results()); err != nil {
		return nil, err
	}
	return f, f.scan()
}

// Results returns the path of results.csv.
func (f *Folder) Results() string { return filepath.Join(f.dir, resultsFile) }

func (f *Folder) claim(ours manifest, text []byte) error {
	// Results are looked for first: another shard of this sweep writes them only after the manifest.
	_, errResults := os.Lstat(f.Results())
	path := filepath.Join(f.dir, manifestFile)
	old, err := os.ReadFile(path)
	switch {
	case err == nil:
		var theirs manifest
		if err := json.Unmarshal(old, &theirs); err != nil {
			return fmt.Errorf("%s belongs to something else: %s: %w", f.dir, manifestFile, err)
		}
		if difference := theirs.differs(ours); difference != "" {
			return fmt.Errorf("%s belongs to another sweep: %s; choose another folder", f.dir, difference)
		}
		return nil
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case errResults == nil:
		return fmt.Errorf("%s has a %s but no %s, so it belongs to something else; choose another folder", f.dir, resultsFile, manifestFile)
	}
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s\n", text)
		return err
	})
}

// differs describes the first difference between two sweeps, or returns "".
func (m manifest) differs(ours manifest) string {
	parts := [][3]string{
		{"format", fmt.Sprint(m.Format), fmt.Sprint(ours.Format)},
		{"model", m.Model, ours.Model},
		{"grid", fmt.Sprintf("%q", m.Axes), fmt.Sprintf("%q", ours.Axes)},
		{"list of parameters", fmt.Sprint(slices.Sorted(maps.Keys(m.Fixed))), fmt.Sprint(slices.Sorted(maps.Keys(ours.Fixed)))},
		{"first seed", fmt.Sprint(m.FirstSeed), fmt.Sprint(ours.FirstSeed)},
		{"number of seeds", fmt.Sprint(m.Seeds), fmt.Sprint(ours.Seeds)},
		{"number of steps", fmt.Sprint(m.Steps), fmt.Sprint(ours.Steps)},
		{"table's SHA-256", fmt.Sprintf("%q", m.Table), fmt.Sprintf("%q", ours.Table)},
		{"list of metrics", fmt.Sprint(m.Metrics), fmt.Sprint(ours.Metrics)},
	}
	for _, name := range slices.Sorted(maps.Keys(ours.Fixed)) {
		parts = append(parts, [3]string{"parameter " + name, strconv.Quote(m.Fixed[name]), strconv.Quote(ours.Fixed[name])})
	}
	for _, part := range parts {
		if part[1] != part[2] {
			return fmt.Sprintf("its %s is %.300s, not %.300s", part[0], part[1], part[2])
		}
	}
	return ""
}

// Status counts runs.
type Status struct{ Done, Failed, Missing int }

// Status counts a shard's runs.
func (f *Folder) Status(shard Shard) (s Status) {
	for i := shard.Index; i < len(f.entries); i += shard.Count {
		switch e := f.entries[i]; {
		case e.size == 0:
			s.Missing++
		case e.failed:
			s.Failed++
		default:
			s.Done++
		}
	}
	return s
}
