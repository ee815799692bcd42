package layer

import (
	"fmt"
	"hash/maphash"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/internal/snapshot"
)

// twins watches registered slices of one type and length for signs that a closure swaps them. A checkpoint holds their
// elements, but cannot know which variable has which. Slices that fields hold need no watching: the fields are saved.
type twins struct {
	sets  [][]*twin
	ticks int // How many have been watched.
	seed  maphash.Seed
}

type twin struct {
	reach.Region
	name    string
	held    bool // A field led to it at the start.
	hash    uint64
	changes uint8 // A bit for each tick in which it changed.
}

// Buffers that take turns show within a few ticks. Fewer than the least tell nothing.
const leastWatched, mostWatched = 3, 8

// findTwins returns nil if there are none to watch.
func findTwins(r *registry) *twins {
	w, places := &twins{seed: maphash.MakeSeed()}, map[reach.Region]int{}
	for _, p := range r.parts {
		t, ok := p.State.(interface {
			variable
			isTable()
		})
		if !ok || t.region().IsEmpty() {
			continue
		}
		kind := reach.Region{Type: t.region().Type, N: t.region().N}
		if _, known := places[kind]; !known {
			places[kind], w.sets = len(w.sets), append(w.sets, nil)
		}
		w.sets[places[kind]] = append(w.sets[places[kind]], &twin{Region: t.region(), name: p.Name[len(registeredPrefix):]})
	}
	w.sets = slices.DeleteFunc(w.sets, func(set []*twin) bool { return len(set) < 2 })
	for t, held := range w.reached(&r.graph) {
		t.held, t.hash = held, w.hash(t)
	}
	w.sets = slices.DeleteFunc(w.sets, func(set []*twin) bool { return !slices.ContainsFunc(set, func(t *twin) bool { return !t.held }) })
	if len(w.sets) == 0 {
		return nil
	}
	return w
}

func (w *twins) reached(g *snapshot.Graph) map[*twin]bool {
	all := slices.Concat(w.sets...)
	if len(all) == 0 {
		return nil
	}
	addresses, reached := make([]unsafe.Pointer, len(all)), map[*twin]bool{}
	for i, t := range all {
		addresses[i] = t.At
	}
	for i, held := range g.Reaches(addresses) {
		reached[all[i]] = held
	}
	return reached
}

func (w *twins) hash(t *twin) uint64 {
	return maphash.Bytes(w.seed, unsafe.Slice((*byte)(t.At), t.Size()))
}

func (w *twins) isWatching() bool { return w != nil && w.ticks < mostWatched }

// watch follows a tick.
func (w *twins) watch() {
	for _, set := range w.sets {
		for _, t := range set {
			if hash := w.hash(t); hash != t.hash {
				t.hash, t.changes = hash, t.changes|1<<w.ticks
			}
		}
	}
	w.ticks++
}

// check fails if two twins have changed in turns, or if a field has given one up for another.
func (w *twins) check(g *snapshot.Graph) error {
	if w == nil {
		return nil
	}
	reached, watched := w.reached(g), uint8(1<<w.ticks-1)
	for _, set := range w.sets {
		find := func(f func(t *twin) bool) int { return slices.IndexFunc(set, f) }
		a, b := find(func(t *twin) bool { return t.held && !reached[t] }), find(func(t *twin) bool { return !t.held && reached[t] })
		if (a < 0 || b < 0) && w.ticks >= leastWatched {
			a, b = find(func(t *twin) bool { return t.changes == 0x55&watched }), find(func(t *twin) bool { return t.changes == 0xaa&watched })
		}
		if a >= 0 && b >= 0 {
			return fmt.Errorf("%w: the registered slices %q and %q take turns, and a checkpoint cannot tell which variable holds which. "+
				"Register the variables themselves, as layer.Value(&v)", ErrUnsavable, set[a].name, set[b].name)
		}
	}
	return nil
}
