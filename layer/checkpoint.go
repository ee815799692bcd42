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

	header checkpointHeader
	states []part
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
	if err := errors.Join(s.Err(), s.Whole()); err != nil {
		return err
	}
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
		if err := w.part(state.State.SaveState); err != nil {
			return fmt.Errorf("saving %s: %w", state.Name, err)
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
	c := &Checkpoint{Label: Label{h.Model, map[string]string{}}, Seed: h.Seed, Tick: h.Tick, header: h}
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

// Restore loads a checkpoint of the named model into a simulation that was built as the saved one was. The run then
// carries on with the same bits, on any CPU and number of workers.
//
// A checkpoint with other states or fields changes nothing. If a state refuses its bytes, as a table of another length
// does, the simulation is left with [ErrTorn].
func (s *Simulation) Restore(c *Checkpoint, model string) error {
	if s.running {
		return errRunning
	}
	states := s.State()
	if err := errors.Join(s.Err(), c.Check(model)); err != nil {
		return err
	}
	if err := matchLayouts(c.header.States, layoutsOf(states)); err != nil {
		return fmt.Errorf("%w: %w", ErrCheckpoint, err)
	}
	for i, state := range states {
		r := c.states[i].reader()
		err := state.State.LoadState(r)
		if err == nil && !exhausted(r) {
			err = errors.New("it is longer than the model's")
		}
		if err != nil {
			s.torn = fmt.Errorf("%w: its state %s: %w", ErrCheckpoint, state.Name, err)
			return s.torn
		}
	}
	s.Resume(c.Seed, c.Tick)
	s.stopped = c.header.Stopped
	return nil
}

func matchLayouts(saved, ours []stateLayout) error {
	for _, want := range ours {
		i := slices.IndexFunc(saved, func(l stateLayout) bool { return l.Name == want.Name })
		if i < 0 {
			return fmt.Errorf("it lacks the model's state %s", want.Name)
		}
		if saved[i] != want {
			return fmt.Errorf("its %s have the fields (%.500s), and the model's have (%s)", want.Name, saved[i].Fields, want.Fields)
		}
	}
	for i, layout := range saved {
		if i >= len(ours) || layout != ours[i] {
			return fmt.Errorf("the model has no place for its state %.100s", layout.Name)
		}
	}
	return nil
}
