package layer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrResume reports a model that does not carry on from a checkpoint as it would have without one.
var ErrResume = errors.New("a resumed run differs from an unbroken one")

// CheckResume finds state that checkpoints miss because only a closure or a package variable holds it. It runs the model
// for that many ticks, twice, and then resumes copies of it from halfway and from the last tick but one. If one of them
// differs, the error wraps [ErrResume] and names the parts of the state that do.
//
// Each call of build returns a new simulation, built in the same way.
func CheckResume(ctx context.Context, ticks int, build func() (*Simulation, error)) error {
	first, err := runCopy(ctx, build, nil, ticks, nil)
	if err != nil {
		return err
	}
	// An odd number of ticks finds two buffers swapped.
	breaks := slices.Compact([]int{min(first.ticks/2|1, first.ticks), max(first.ticks-1, 0)})
	var stops []int
	for _, at := range breaks {
		stops = append(stops, at, at+1)
	}
	whole, err := runCopy(ctx, build, nil, ticks, stops)
	if err != nil {
		return err
	}
	if names := differences(first.end, whole.end); names != "" {
		return fmt.Errorf("%w, since even two unbroken runs differ after %d ticks, in %s. A package variable carries state from one "+
			"to the next, or the clock or the order of a map reaches the model", ErrResume, first.ticks, names)
	}
	for _, at := range breaks {
		if at == 0 || at >= whole.ticks {
			continue
		}
		resumed, err := runCopy(ctx, build, whole.checkpoints[at], ticks-at, []int{1})
		if err != nil {
			return fmt.Errorf("%w: resumed after %d ticks: %w", ErrResume, at, err)
		}
		seen, names := at+1, differences(whole.states[at+1], resumed.states[1])
		if names == "" {
			seen, names = whole.ticks, differences(whole.end, resumed.end)
		}
		if names != "" {
			return fmt.Errorf("%w: resumed after %d ticks, it differs after %d in %s. Some step depends on state that only a closure or "+
				"a package variable holds: make it a field of a rule or of the model value, or Register it", ErrResume, at, seen, names)
		}
	}
	return nil
}

// digest has a hash for each named piece of a simulation's state.
type digest map[string][sha256.Size]byte

// history is what is kept of a run, by the number of ticks that it had run.
type history struct {
	ticks       int
	checkpoints map[int]*Checkpoint
	states      map[int]digest
	end         digest
}

// runCopy builds a simulation, restores it unless from is nil, and runs it.
func runCopy(ctx context.Context, build func() (*Simulation, error), from *Checkpoint, ticks int, stops []int) (*history, error) {
	s, err := build()
	switch {
	case err != nil:
	case from != nil:
		err = s.Restore(from, "")
	default:
		err = s.CanSave()
	}
	if err != nil {
		return nil, err
	}
	h := &history{checkpoints: map[int]*Checkpoint{}, states: map[int]digest{}}
	s.Observe(func() (err error) {
		if h.ticks++; !slices.Contains(stops, h.ticks) {
			return nil
		}
		if from == nil && slices.Contains(stops, h.ticks+1) {
			var file bytes.Buffer
			if err := s.WriteCheckpoint(&file, Label{}); err != nil {
				return err
			}
			if h.checkpoints[h.ticks], err = ReadCheckpoint(&file); err != nil {
				return err
			}
		}
		h.states[h.ticks], err = s.digest()
		return err
	})
	if err := s.Run(ctx, ticks); err != nil {
		return nil, err
	}
	h.end, err = s.digest()
	return h, err
}

func (s *Simulation) digest() (digest, error) {
	defer s.beginSaving()()
	d := digest{"the tick": sha256.Sum256(fmt.Append(nil, s.tick, s.stopped))}
	for _, part := range s.State()[1:] { // The first is the fields, which are told apart below.
		hash := sha256.New()
		if err := part.save(hash); err != nil {
			return nil, err
		}
		d[part.Name] = [sha256.Size]byte(hash.Sum(nil))
	}
	fields, err := s.state.graph.Fields(s.regions())
	for _, f := range fields {
		d[f.Name] = sha256.Sum256(f.Data)
	}
	return d, err
}

// differences names the pieces that differ, or is empty.
func differences(a, b digest) string {
	const most = 8
	both := digest{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return a[name] == b[name] })
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}
