package lj

import (
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/kernels"
)

// lattice is the smallest face-centred cubic lattice that has a site for each atom and fills the box.
type lattice struct {
	atoms, cells int64 // Cells along a side; each has four sites.
	box          float32
}

func newLattice(atoms int, box float32) lattice {
	l := lattice{atoms: int64(atoms), cells: 1, box: box}
	for l.sites() < l.atoms {
		l.cells++
	}
	return l
}

func (l lattice) sites() int64 { return 4 * l.cells * l.cells * l.cells }

// place returns the position of atom i. Spare sites are left evenly among the others.
func (l lattice) place(i int) (x, y, z float32) {
	site := int64(i) * l.sites() / l.atoms
	cell, corner := site/4, [4][3]int64{{0, 0, 0}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}}[site%4]
	along := func(cell, half int64) float32 {
		return float32(float64(2*(cell%l.cells)+half) * float64(l.box) / float64(2*l.cells))
	}
	return along(cell, corner[0]), along(cell/l.cells, corner[1]), along(cell/l.cells/l.cells, corner[2])
}

// freedoms counts the degrees of freedom of atoms whose centre of mass is at rest.
func freedoms(atoms int) float64 { return 3 * float64(max(atoms-1, 0)) }

// setTemperature takes away the atoms' mean velocity, and scales the rest.
func setTemperature(atoms *agents.Population[Atom], temperature float32) {
	var velocity [3][]float32
	var speed2 float64
	for axis, name := range [...]string{"VX", "VY", "VZ"} {
		v := agents.Column[float32](atoms, name)
		mean := kernels.Mean(v)
		for i := range v {
			v[i] -= mean
			speed2 += float64(v[i] * v[i])
		}
		velocity[axis] = v
	}
	if speed2 == 0 {
		return
	}
	scale := float32(math.Sqrt(float64(temperature) * freedoms(atoms.Len()) / speed2))
	for _, v := range velocity {
		for i := range v {
			v[i] *= scale
		}
	}
}
