package layer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/shoal/shoal/internal/atomicfile"
)

// Checkpoints says where and when a run is saved.
type Checkpoints struct {
	Path  string
	Label Label
	// Every saves on each tick that is a multiple of it, and Interval when that long has passed since the last save.
	// Zero means never.
	Every    uint64
	Interval time.Duration
	// Before, if not nil, is called ahead of each save. It is the place to sync the run's other outputs.
	Before func() error
}

var errTickEnded = errors.New("cancelled between ticks")

// RunSaving is [Simulation.Run] with checkpoints: on the schedule, at the end, and when ctx is cancelled. Then it
// finishes the tick however long that takes, saves, and returns the context's cause. With [os/signal.NotifyContext],
// that saves on SIGINT and SIGTERM.
//
// It fails at once if the path cannot be written or the state cannot be saved. A step that fails leaves the last checkpoint as it was.
func (s *Simulation) RunSaving(ctx context.Context, ticks int, c Checkpoints) error {
	if err := atomicfile.Probe(c.Path); err != nil {
		return err
	}
	if err := s.CanSave(); err != nil {
		return err
	}
	end, last := s.tick+uint64(ticks), time.Now()
	save := func() error {
		if c.Before != nil {
			if err := c.Before(); err != nil {
				return err
			}
		}
		err := s.SaveCheckpoint(c.Path, c.Label)
		last = time.Now()
		return err
	}
	watching := s.twins.isWatching()
	place := len(s.observers)
	defer func() { s.observers = slices.Delete(s.observers, place, place+1) }()
	s.Observe(func() error {
		if watching && !s.twins.isWatching() { // The first save may be far off.
			watching = false
			if err := s.checkSavable(); err != nil {
				return err
			}
		}
		switch {
		case s.tick == end:
			return nil
		case ctx.Err() != nil:
			return errTickEnded
		case c.Every > 0 && s.tick%c.Every == 0, c.Interval > 0 && time.Since(last) >= c.Interval:
			return save()
		}
		return nil
	})
	stopped, err := s.stopped && ticks == 0, errTickEnded
	if ctx.Err() == nil {
		err = s.Run(context.WithoutCancel(ctx), ticks)
	}
	if err != nil && !errors.Is(err, errTickEnded) {
		return err
	}
	s.stopped = s.stopped || stopped // Saving a run that has stopped does not start it again.
	if err := save(); err != nil {
		return err
	}
	if err != nil {
		return context.Cause(ctx)
	}
	return nil
}
