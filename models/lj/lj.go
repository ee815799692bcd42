// Package lj is a Lennard-Jones fluid in a periodic cube, in reduced units (σ = ε = m = 1), with a truncated, unshifted
// potential and the velocity Verlet integrator. Its defaults are those of the melt benchmark of LAMMPS.
//
// [New] builds it in a simulation, and [Model] offers it to the command line. It shows a tick of several layers, set-up
// before the first tick, and metrics that cost nothing until they are asked for.
package lj

import (
	"context"
	"fmt"
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
)

// Model is the command line's "lj".
var Model = model.Define("lj", "A Lennard-Jones fluid that melts from a crystal", 100, Defaults, New)

// Params are the model's parameters.
type Params struct {
	Agents      int     `help:"number of atoms" min:"0" max:"1073741824"`
	Density     float32 `help:"atoms in a unit of volume, unless box is set" min:"1e-6" max:"100" box:"density"`
	Box         float32 `help:"side of the cube; 0 takes it from density" min:"0" max:"1e6" box:"x y z"`
	Temperature float32 `help:"temperature of a generated start" min:"0" max:"1e6" unless:"table"`
	Cutoff      float32 `help:"distance beyond which atoms do not interact" min:"1e-6"`
	Dt          float32 `help:"time step" above:"0"`
}

// Defaults are the parameters that the command line starts from.
var Defaults = Params{Agents: 32_000, Density: 0.8442, Temperature: 1.44, Cutoff: 2.5, Dt: 0.005}

// box returns the side of the cube that holds that many atoms.
func (p Params) box(atoms int) float32 {
	if p.Box > 0 {
		return p.Box
	}
	return kernels.Pow(float32(atoms)/p.Density, 1.0/3)
}

// Metrics describe the present state.
type Metrics struct {
	Potential   float64 `help:"sum of 4(r^-12 - r^-6) over pairs"`
	Virial      float64 `help:"sum of 24(2r^-12 - r^-6) over pairs"`
	Kinetic     float64 `help:"sum of v^2/2"`
	Temperature float64 `help:"twice the kinetic energy over 3N - 3"`
	Pairs       int64   `help:"pairs within the cutoff"`
}

// World is a running model.
type World struct {
	Atoms   *agents.Population[Atom]
	box     float64
	measure measure
	gauge   *layer.Simulation `shoal:"-"` // Runs measure alone, so that no tick pays for it.
}

// New adds the model to sim. Unless start gives them, atoms stand on a face-centred cubic lattice with uniform velocities.
func New(sim *layer.Simulation, p Params, start model.Start) (*World, error) {
	if err := model.Check(p); err != nil {
		return nil, err
	}
	crystal := newLattice(p.Agents, p.box(p.Agents))
	atoms, err := model.Populate(sim, start, "atoms", p.Agents, Atom{}, func(i int, a *Atom, r *rng.Stream) {
		a.X, a.Y, a.Z = crystal.place(i)
		a.VX, a.VY, a.VZ = r.Float32(), r.Float32(), r.Float32()
	})
	if err != nil {
		return nil, err
	}
	if !start.Given() {
		setTemperature(atoms, p.Temperature)
	}
	box := p.box(atoms.Len())
	if box < 2*p.Cutoff {
		return nil, fmt.Errorf("the box of %d atoms is %v wide, and must be at least twice the cutoff, %v", atoms.Len(), box, p.Cutoff)
	}
	places, err := messaging.NewSpatial3D[struct{}](p.Cutoff, messaging.Periodic(box, box, box))
	if err != nil {
		return nil, err
	}

	compiled := layer.RequireCompiled()
	forces := layer.Each(atoms, &force{Atoms: places.In(), Cutoff: p.Cutoff}, compiled)
	halfKick := layer.Each(atoms, &kick{Dt: p.Dt}, compiled)
	sim.Add("sort", layer.Sort(atoms, float64(p.Cutoff), "X", "Y", "Z").Every(50))
	sim.Add("kick", halfKick)
	sim.Add("drift", layer.Each(atoms, &drift{To: places.Out(), Dt: p.Dt, Box: box}, compiled))
	sim.Add("force", forces)
	sim.Add("kick again", halfKick)

	// The first kick needs the forces of the start.
	announce := layer.Each(atoms, &drift{To: places.Out(), Box: box}, compiled)
	if err := sim.Do(context.Background(), "start", announce, forces); err != nil {
		return nil, err
	}
	w := &World{Atoms: atoms, box: float64(box), gauge: layer.New(layer.Workers(1))}
	w.measure = measure{Atoms: places.In(), Cutoff: p.Cutoff}
	w.gauge.Add("measure", layer.Each(atoms, &w.measure, compiled))
	return w, w.gauge.Run(context.Background(), 1)
}

// Metrics measures the present state, which takes about as long as a tick on one core. If two atoms coincide, it is NaN.
func (w *World) Metrics() Metrics {
	w.gauge.Resume(0, 0)
	if w.gauge.Run(context.Background(), 1) != nil {
		return Metrics{Potential: math.NaN(), Virial: math.NaN(), Kinetic: math.NaN(), Temperature: math.NaN()}
	}
	inv12, inv6, speed2 := w.measure.Inv12.Value()/2, w.measure.Inv6.Value()/2, w.measure.Speed2.Value()
	return Metrics{
		Potential:   4 * (inv12 - inv6),
		Virial:      24 * (2*inv12 - inv6),
		Kinetic:     speed2 / 2,
		Temperature: speed2 / freedoms(w.Atoms.Len()),
		Pairs:       w.measure.Neighbours.Value() / 2,
	}
}

// Picture says how to draw the model.
func (w *World) Picture() model.Picture {
	return model.Picture{Width: w.box, Height: w.box, Depth: w.box, Periodic: true, Size: 1, Colour: "vx"}
}
