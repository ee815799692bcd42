// Package sized finds points that have a radius of their own. A query with radius r touches a point with radius ρ when their
// squared distance is at most (r + ρ)², with each operation rounded to float32.
//
// One index would have every query look as far as the widest point reaches. So the main index serves only the points
// up to about the median radius, and the wider ones have copies in further indexes, by size. Each such tier is searched as
// far as its own widest point reaches.
package sized

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// Tiers are the indexes of points with radii. Other packages only read its fields.
type Tiers struct {
	// The points of each tier in turn, in its index's order. In the first, a point that has a copy in another has a radius of NaN.
	At    [3][]float32 `slot:"at"`
	Radii []float32    `slot:"radii"`
	Order []int32      // Each one's place in the input.

	List []Tier // The first has the main index. It is empty unless they are built.

	plan  plan
	upper []*upper // Kept for their memory, whether in use or not.
	input []float32
}

// Tier is an index of points that are no wider than some radius.
type Tier struct {
	Index  *index.Index
	First  int32 // Where its points start among those of all tiers.
	widest float32
}

// Reach returns how far a query must look in this tier. It is invalid if r is.
func (t Tier) Reach(r float32) float32 {
	switch reach := r + t.widest; {
	case r >= 0 && reach <= math.MaxFloat32:
		return reach
	case r >= 0 && r <= math.MaxFloat32:
		return math.MaxFloat32
	}
	return r
}

// upper is a tier above the first, and the input of its index.
type upper struct {
	index index.Index
	at    [3][]float32
	radii []float32
	rows  []int32
}

// CheckRadius says why r cannot be a point's radius.
func CheckRadius(r float32) error {
	if !index.ValidReach(r) {
		return fmt.Errorf("%w: %v is negative or not finite", index.ErrInvalidRadius, r)
	}
	return nil
}

// FirstInvalid returns the place of the first radius that is negative or not finite, and its fault.
func FirstInvalid(radii []float32) (int, error) {
	if least, _, finite := routines.Bounds(radii); finite && least >= 0 {
		return 0, nil
	}
	for i, r := range radii {
		if !index.ValidReach(r) {
			return i, CheckRadius(r)
		}
	}
	return 0, nil
}

// CheckRadii reports what is wrong with the radii of n things.
func CheckRadii(radii []float32, n int, thing string) error {
	if len(radii) != n {
		return fmt.Errorf("%w: %d radii for %d %ss", asm.ErrLength, len(radii), n, thing)
	}
	if i, err := FirstInvalid(radii); err != nil {
		return fmt.Errorf("%s %d: %w", thing, i, err)
	}
	return nil
}

// Invalidate records that the points of the last build are gone.
func (t *Tiers) Invalidate() {
	for _, tier := range t.List {
		tier.Index.Invalidate()
	}
	t.List, t.Order = t.List[:0], t.Order[:0]
}

// Build indexes points with valid radii, for queries of about the usual radius, which is positive. If it fails, nothing has changed.
func (t *Tiers) Build(main *index.Index, usual float32, at [3][]float32, radii []float32, pool *parallel.Pool) error {
	widths, before := t.plan.cut(radii, usual, main.Dims), main.Radius
	main.Tune(usual + widths[0])
	if err := main.Build(at, pool); err != nil {
		main.Tune(before)
		return err
	}
	for _, u := range t.upper {
		u.index.Invalidate()
	}
	list := t.List[:0] // It is t's again only once every tier is whole.
	list = append(list, Tier{Index: main, widest: widths[0]})
	t.List, t.Order = list[:0], append(buffer.Grow(t.Order[:0], main.Len()), main.Order...)
	for axis, column := range main.At[:main.Dims] {
		t.At[axis] = append(buffer.Grow(t.At[axis][:0], len(column)), column...)
	}
	t.Radii, t.input = buffer.Resize(t.Radii, len(radii)), radii
	pool.Do(block.Count(len(radii)), (*radiiJob)(t))
	t.input = nil

	if err := t.copyWide(main, usual, widths); err != nil {
		return err
	}
	for i, widest := range widths[1:] {
		u := t.upper[i]
		u.index.Tune(usual + widest)
		if err := u.index.Build(u.at, pool); err != nil {
			return err
		}
		list = append(list, Tier{&u.index, int32(len(t.Order)), widest})
		t.append(u)
	}
	t.List = list
	return nil
}

type radiiJob Tiers

func (t *radiiJob) Task(_, task int) {
	countsort.Gather(block.Of(t.Radii, task), t.input, block.Of(t.Order, task))
}

// copyWide hands each point that is too wide for the main index to its tier.
func (t *Tiers) copyWide(main *index.Index, usual float32, widths []float32) error {
	if len(widths) == 1 {
		return nil
	}
	for len(t.upper) < len(widths)-1 {
		t.upper = append(t.upper, new(upper))
	}
	for _, u := range t.upper[:len(widths)-1] {
		if u.index.Dims != main.Dims || u.index.Axes != main.Axes {
			if err := u.index.Init(index.Config{Dims: main.Dims, Axes: main.Axes}, main.Radius); err != nil {
				return err
			}
		}
		u.radii, u.rows = u.radii[:0], u.rows[:0]
		for axis := range main.Dims {
			u.at[axis] = u.at[axis][:0]
		}
	}
	for i, radius := range t.Radii {
		if radius > widths[0] {
			u := t.upper[t.plan.tierOf[classOf(usual+radius)]-1]
			u.radii, u.rows, t.Radii[i] = append(u.radii, radius), append(u.rows, t.Order[i]), float32(math.NaN())
			for axis := range main.Dims {
				u.at[axis] = append(u.at[axis], t.At[axis][i])
			}
		}
	}
	return nil
}

// append adds the points of a tier that has been built.
func (t *Tiers) append(u *upper) {
	for axis, column := range u.index.At[:u.index.Dims] {
		t.At[axis] = append(buffer.Grow(t.At[axis], len(column)), column...)
	}
	t.Radii, t.Order = buffer.Grow(t.Radii, len(u.rows)), buffer.Grow(t.Order, len(u.rows))
	for _, i := range u.index.Order {
		t.Radii, t.Order = append(t.Radii, u.radii[i]), append(t.Order, u.rows[i])
	}
}
