package layer

import (
	"bytes"
	"io"
	"math"

	"github.com/shoal/shoal/internal/codec"
)

// SaveState implements [step.State], so that a simulation which another one's model holds is part of that one's checkpoint.
func (s *Simulation) SaveState(w io.Writer) error {
	var saved bytes.Buffer
	if !s.saving { // Otherwise the simulation inside it has led back to it.
		if err := s.WriteCheckpoint(&saved, Label{}); err != nil {
			return err
		}
	}
	return codec.WriteSlice(w, saved.Bytes())
}

// LoadState implements [step.State].
func (s *Simulation) LoadState(r io.Reader) error {
	saved, err := codec.ReadSlice[byte](r, math.MaxInt)
	if err != nil || len(saved) == 0 {
		return err
	}
	c, err := ReadCheckpoint(bytes.NewReader(saved))
	if err != nil {
		return err
	}
	return s.Restore(c, "")
}

// beginSaving marks the simulation as being saved, until end is called.
func (s *Simulation) beginSaving() (end func()) {
	s.saving = true
	return func() { s.saving = false }
}
