package space

import (
	"errors"
	"io"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/step"
)

// Space is a [*Grid] or a [*Continuous], with positions P and values V.
type Space[P, V any] interface{ slots() *directory[P, V] }

//nolint:unused // Track calls it, through a generic interface that the linter cannot follow.
func (d *directory[P, V]) slots() *directory[P, V] { return d }

// Track fills an empty space with the agents of p, and keeps it in step with them through births, deaths and every kind of
// step. Place tells an agent's position and the value that the space keeps of it, from the agent alone.
//
// From then on an agent moves by changing its own fields, and the space is saved and loaded with the population.
func Track[A, P, V any](s Space[P, V], p *agents.Population[A], place func(a *A) (P, V)) error {
	d := s.slots()
	switch {
	case !d.isOriginal():
		return errNotMade
	case d.tracked:
		return errors.New("the space follows a population already: ids are unique only within one, so give each its own")
	case place == nil:
		return errors.New("the function that places an agent is nil")
	}
	if err := p.Attach(&tracker[A, P, V]{d, place}); err != nil {
		return err
	}
	d.tracked = true
	return nil
}

// tracker implements [agents.Space].
type tracker[A, P, V any] struct {
	d     *directory[P, V]
	place func(*A) (P, V)
}

func (t *tracker[A, P, V]) SaveState(w io.Writer) error { return t.d.layout.space.SaveState(w) }

func (t *tracker[A, P, V]) LoadState(r io.Reader) error { return t.d.layout.read(r, true) }

func (t *tracker[A, P, V]) Insert(id uint64, a *A) (int32, error) {
	at, v := t.place(a)
	return t.d.insert(id, at, v)
}

func (t *tracker[A, P, V]) Update(slot int32, a *A) error {
	at, v := t.place(a)
	return t.d.layout.update(slot, at, v)
}

func (t *tracker[A, P, V]) Remove(slot int32) { t.d.remove(slot) }

// Tracked tells checkpoints which space is saved with the population.
func (t *tracker[A, P, V]) Tracked() step.State { return t.d.layout.space }

func (t *tracker[A, P, V]) Len() int { return t.d.Len() }

func (t *tracker[A, P, V]) Slot(id uint64) (int32, bool) {
	slot, ok := t.d.roster.Row(id)
	return int32(slot), ok
}
