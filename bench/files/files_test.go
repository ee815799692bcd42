// Package files measures what the command line reads and writes: tables, checkpoints, records and sweeps.
package files

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/lj"
)

// eachRun gives f each model at two sizes, after a tick, so that rows are out of id order and lists are full.
func eachRun(b *testing.B, models []*model.Model, f func(b *testing.B, m *model.Model, run *model.Run)) {
	for _, m := range models {
		for _, n := range []int{1000, 1_000_000} {
			b.Run(fmt.Sprintf("model=%s/agents=%d", m.Name, n), func(b *testing.B) {
				params, err := m.Defaults.With("agents", strconv.Itoa(n))
				require.NoError(b, err)
				run, err := m.New(params, nil, layer.Workers(1))
				require.NoError(b, err)
				require.NoError(b, run.Until(b.Context(), 1))
				f(b, m, run)
			})
		}
	}
}

func measure(b *testing.B, name string, op func() error) {
	b.Run("op="+name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			require.NoError(b, op())
		}
	})
}

func create(path string, sync bool, write func(w io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // Only scratch.
	if err := write(f); err != nil || !sync {
		return err
	}
	return f.Sync()
}

// BenchmarkTable has the narrowest bundled agent, circles, and the widest, lj. A read ends in a filled population.
func BenchmarkTable(b *testing.B) {
	eachRun(b, []*model.Model{circles.Model, lj.Model}, func(b *testing.B, m *model.Model, run *model.Run) {
		for _, format := range []string{"csv", "xyz"} {
			path := filepath.Join(b.TempDir(), "agents."+format)
			write := func() error {
				return create(path, false, func(w io.Writer) error {
					if format == "xyz" {
						return table.WriteXYZ(w, run.Tables(), table.Frame{})
					}
					return table.WriteCSV(w, run.Tables(), run.Frame())
				})
			}
			measure(b, "write-"+format, write)
			b.Run("op=read-"+format, func(b *testing.B) {
				require.NoError(b, write())
				b.ReportAllocs()
				for b.Loop() {
					f, err := table.Open(path)
					require.NoError(b, err)
					sim, start := layer.New(), model.Start{Table: f.NewReader()}
					if m == lj.Model {
						_, err = model.Populate(sim, start, "atoms", 0, lj.Atom{}, nil)
					} else {
						_, err = model.Populate(sim, start, "circles", 0, circles.Circle{}, nil)
					}
					require.NoError(b, err)
					require.Equal(b, run.Agents(), sim.Populations()[0].Store.Len())
				}
			})
		}
		measure(b, "sha256", func() error { table.SHA256(run.Tables()); return nil })
	})
}

// ratio runs two jobs in pairs, in alternating order. It reports the time of the first, and the median ratio in a pair.
func ratio(b *testing.B, unit string, job, baseline func() error) {
	var total time.Duration
	var ratios []float64
	for i := 0; b.Loop(); i++ {
		var spent [2]time.Duration
		for _, side := range [2]int{i % 2, 1 - i%2} {
			began := time.Now()
			require.NoError(b, [2]func() error{job, baseline}[side]())
			spent[side] = time.Since(began)
		}
		total, ratios = total+spent[0], append(ratios, float64(spent[0])/float64(spent[1]))
	}
	slices.Sort(ratios)
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
	b.ReportMetric((ratios[(b.N-1)/2]+ratios[b.N/2])/2, unit)
}

// BenchmarkCheckpoint compares with one write of the same bytes: both synced to the disk, and both into the page cache.
func BenchmarkCheckpoint(b *testing.B) {
	eachRun(b, []*model.Model{circles.Model, lj.Model}, func(b *testing.B, m *model.Model, run *model.Run) {
		path, label := filepath.Join(b.TempDir(), "checkpoint"), layer.Label{Model: m.Name}
		var file bytes.Buffer
		require.NoError(b, run.WriteCheckpoint(&file, label))
		plain := func(sync bool) func() error {
			return func() error {
				return create(path+".plain", sync, func(w io.Writer) error {
					_, err := w.Write(file.Bytes())
					return err
				})
			}
		}
		b.Run("op=save", func(b *testing.B) {
			ratio(b, "x-bytes", func() error { return run.SaveCheckpoint(path, label) }, plain(true))
		})
		b.Run("op=unsynced", func(b *testing.B) {
			ratio(b, "x-bytes", func() error {
				return create(path, false, func(w io.Writer) error { return run.WriteCheckpoint(w, label) })
			}, plain(false))
		})
		measure(b, "restore", func() error {
			checkpoint, err := layer.ReadCheckpoint(bytes.NewReader(file.Bytes()))
			if err != nil {
				return err
			}
			return run.Restore(checkpoint, m.Name)
		})
	})
}
