// Package snapshot saves and loads all that a model's rules and values can reach.
//
// What is reached is cut into objects: stretches of memory that no pointer or slice crosses the edge of. A pointer is
// saved as an object and a route into it, so shared and cyclic data come back shared and cyclic.
//
// Closures hold pointers that no walk can see. An object that existed when the run started is therefore loaded into the
// memory that the newly built model has for it, and only an object that the run has made since is allocated again.
package snapshot

import (
	"errors"
	"io"
	"unsafe"

	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/step"
)

// ErrUnsavable reports state that a checkpoint cannot hold.
var ErrUnsavable = errors.New("the model cannot be saved")

// Named is memory that every build of the model knows by the same name.
type Named struct {
	Name string
	reach.Region
}

// Graph is all that can be reached from some roots. Its zero value has none.
type Graph struct {
	roots   []Named
	started int // How many of the roots [Graph.Start] has seen.
	refused error
	origins []origin
	types   catalogue
}

// origin is an object that existed when the run started.
type origin struct {
	key uint64 // The hash of the way to it.
	// The region's pointer is nil unless it holds only numbers. An object with pointers is not kept alive, since it might
	// lead to all that the run has dropped since.
	reach.Region
	address uintptr
}

func originOf(key uint64, o *object) origin {
	from := origin{key, o.Region, uintptr(o.At)}
	if o.IsMap() || !o.shape.numbers {
		from.At = nil
	}
	return from
}

// Add adds a root.
func (g *Graph) Add(root Named) { g.roots = append(g.roots, root) }

// IsStarted reports whether [Graph.Start] has seen every root.
func (g *Graph) IsStarted() bool { return g.started == len(g.roots) }

// Start notes which objects the roots reach now, before the run changes them. Later calls note what new roots have
// brought. It fails if some of it cannot be saved.
func (g *Graph) Start(parts []Named) error {
	if g.IsStarted() || g.refused != nil {
		g.started = len(g.roots)
		return g.refused
	}
	g.started = len(g.roots)
	found, err := g.survey(parts)
	if g.refused = err; err != nil {
		return err
	}
	for _, o := range found.objects {
		if o.key == 0 && o.path != nil {
			g.origins = append(g.origins, originOf(o.path.Hash()|1, o))
		}
	}
	return nil
}

// Reaches reports, for each address, whether the roots lead to it now.
func (g *Graph) Reaches(addresses []unsafe.Pointer) []bool {
	reached := make([]bool, len(addresses))
	found, err := g.survey(nil)
	for i := 0; err == nil && i < len(addresses); i++ {
		o := found.containing(addresses[i])
		reached[i] = o != nil && o.path != nil
	}
	return reached
}

// State returns the graph as one part of a checkpoint. The checkpoint's other parts are not saved a second time.
func (g *Graph) State(parts []Named) step.State { return &state{g, parts} }

type state struct {
	graph *Graph
	parts []Named
}

func (s *state) SaveState(w io.Writer) error {
	sections, err := s.graph.encode(s.parts, false)
	if err != nil {
		return err
	}
	return writeSections(w, sections)
}

func (s *state) LoadState(r io.Reader) error {
	sections, err := readSections(r)
	if err != nil {
		return err
	}
	return s.graph.decode(s.parts, sections)
}

// Field is the saved form of one field, in all the objects that have it at one place in the model.
type Field struct {
	Name string // As in "spread/person.rule.Wards[].Beta".
	Data []byte
}

// Fields returns what the graph holds now, to be compared with another run's. It fails if saving would.
func (g *Graph) Fields(parts []Named) ([]Field, error) {
	sections, err := g.encode(parts, true)
	fields := make([]Field, len(sections))
	for i, s := range sections {
		fields[i] = Field{s.name, s.data}
	}
	return fields, err
}
