package layer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/store"
)

// ErrCheckpoint reports a checkpoint that is truncated, altered, of an unknown version, or another model's.
var ErrCheckpoint = errors.New("unusable checkpoint")

// Label says whose state a checkpoint holds.
type Label struct {
	Model string
	// Notes are what it takes to build the model again, such as its parameters. A value may be any bytes.
	Notes map[string]string
}

// Checkpoint is a saved simulation that has been read and verified.
type Checkpoint struct {
	Label
	Seed, Tick uint64

	version uint32
	header  checkpointHeader
	states  []part
}

// checkpointHeader is a checkpoint's first part. The notes and then the states follow, in its order.
type checkpointHeader struct {
	Model   string        `json:"model"`
	Seed    uint64        `json:"seed"`
	Tick    uint64        `json:"tick"`
	Stopped bool          `json:"stopped"`
	Notes   []string      `json:"notes"`
	States  []stateLayout `json:"states"`
}

type stateLayout struct {
	Name   string `json:"name"`
	Fields string `json:"fields,omitempty"` // Of a population.
}

func layoutsOf(states []NamedState) []stateLayout {
	layouts := make([]stateLayout, len(states))
	for i, s := range states {
		var fields []string
		if population, ok := s.State.(agents.Store); ok {
			for _, leaf := range store.TableOf(population).Leaves() {
				fields = append(fields, leaf.Name+" "+leaf.Type.Kind().String())
			}
		}
		layouts[i] = stateLayout{s.Name, strings.Join(fields, ", ")}
	}
	return layouts
}

// WriteCheckpoint writes the seed, the tick and all of [Simulation.State]. It fails unless the state is whole.
func (s *Simulation) WriteCheckpoint(to io.Writer, label Label) error {
	if err := s.checkSavable(); err != nil {
		return err
	}
	defer s.beginSaving()()
	states := s.State()
	header := checkpointHeader{label.Model, s.seed, s.tick, s.stopped, slices.Sorted(maps.Keys(label.Notes)), layoutsOf(states)}
	w := newPartWriter(to)
	if err := w.part(func(w io.Writer) error { return json.NewEncoder(w).Encode(header) }); err != nil {
		return err
	}
	for _, name := range header.Notes {
		err := w.part(func(w io.Writer) error {
			_, err := io.WriteString(w, label.Notes[name])
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, state := range states {
		if err := w.part(state.save); err != nil {
			return err
		}
	}
	return nil
}

// SaveCheckpoint is [Simulation.WriteCheckpoint] to a file. Whatever happens, be it a full disk or a kill, the path
// holds either the whole of what it held before, or the whole new checkpoint.
func (s *Simulation) SaveCheckpoint(path string, label Label) error {
	return atomicfile.Write(path, func(w io.Writer) error { return s.WriteCheckpoint(w, label) })
}

// OpenCheckpoint is [ReadCheckpoint] from a file.
func OpenCheckpoint(path string) (*Checkpoint, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Only read.
	c, err := ReadCheckpoint(f)
	if errors.Is(err, ErrCheckpoint) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return c, err
}

// ReadCheckpoint reads a checkpoint into memory, and verifies every byte.
func ReadCheckpoint(from io.Reader) (*Checkpoint, error) {
	r, err := newPartReader(from)
	if err != nil {
		return nil, err
	}
	first, err := r.part()
	if err != nil {
		return nil, err
	}
	var h checkpointHeader
	if err := json.NewDecoder(first.reader()).Decode(&h); err != nil {
		return nil, fmt.Errorf("%w: its header: %w", ErrCheckpoint, err)
	}
	c := &Checkpoint{Label: Label{h.Model, map[string]string{}}, Seed: h.Seed, Tick: h.Tick, version: r.version, header: h}
	for _, name := range h.Notes {
		note, err := r.part()
		if err != nil {
			return nil, err
		}
		c.Notes[name] = string(bytes.Join(note, nil))
	}
	for range h.States {
		state, err := r.part()
		if err != nil {
			return nil, err
		}
		c.states = append(c.states, state)
	}
	if err := r.end(); err != nil {
		return nil, err
	}
	return c, nil
}

// Check fails unless the checkpoint is that model's.
func (c *Checkpoint) Check(model string) error {
	if c.Model != model {
		return fmt.Errorf("%w: it holds the model %.100q, not %q", ErrCheckpoint, c.Model, model)
	}
	return nil
}
