package engine

import "slices"

type animal struct {
	x, y   int16
	next   int32 // For a sheep, the next in its cell, plus one.
	energy float64
}

// Meadow is a setting of the wolfsheep model.
type Meadow struct {
	Sheep, Wolves, Side, Regrowth int
	SheepBreeding, WolfBreeding   float64
}

// WolfSheep runs the wolfsheep model, and returns the mean numbers of sheep and wolves over the steps.
func WolfSheep(seed uint64, m Meadow, steps int) (meanSheep, meanWolves float64) {
	d := newDice(seed)
	sheep, wolves := m.stock(d, m.Sheep, 5), m.stock(d, m.Wolves, 13)
	grownAt, flocks := make([]int32, m.Side*m.Side), make([]int32, m.Side*m.Side)
	for cell := range grownAt {
		grownAt[cell] = int32(d.below(2) * (1 + d.below(m.Regrowth)))
	}
	var spare []animal
	for tick := range int32(steps) {
		sheep, spare = m.graze(d, sheep, spare[:0], grownAt, tick), sheep
		// Only wolves look for sheep, so the cells are listed once the sheep have all moved.
		clear(flocks)
		for i := range sheep {
			first := &flocks[int(sheep[i].y)*m.Side+int(sheep[i].x)]
			sheep[i].next, *first = *first, int32(i+1)
		}
		wolves, spare = m.hunt(d, wolves, spare[:0], sheep, flocks), wolves
		alive := 0
		for _, s := range sheep {
			sheep[alive] = s
			alive += one(s.energy >= 0)
		}
		sheep = sheep[:alive]
		meanSheep, meanWolves = meanSheep+float64(len(sheep)), meanWolves+float64(len(wolves))
	}
	return meanSheep / float64(steps), meanWolves / float64(steps)
}

func (m *Meadow) stock(d *dice, n, gain int) []animal {
	animals := make([]animal, n)
	for i := range animals {
		animals[i] = animal{x: int16(d.below(m.Side)), y: int16(d.below(m.Side)), energy: float64(1 + d.below(2*gain))}
	}
	return animals
}

var directions = [8][2]int16{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}

// walk moves an animal, and returns its cell.
func (m *Meadow) walk(d *dice, a *animal) int {
	for {
		way := directions[d.Uint64()>>61]
		if x, y := a.x+way[0], a.y+way[1]; uint(x) < uint(m.Side) && uint(y) < uint(m.Side) {
			a.x, a.y = x, y
			a.energy--
			return int(y)*m.Side + int(x)
		}
	}
}

func (m *Meadow) graze(d *dice, sheep, next []animal, grownAt []int32, tick int32) []animal {
	shuffle(d, sheep)
	next = slices.Grow(next, 2*len(sheep))
	for i := range sheep {
		s := &sheep[i]
		if grass := &grownAt[m.walk(d, s)]; *grass <= tick {
			s.energy += 5
			*grass = tick + int32(m.Regrowth)
		}
		if s.energy >= 1 {
			next = breed(d, next, s, m.SheepBreeding)
		}
	}
	return next
}

func (m *Meadow) hunt(d *dice, wolves, next, sheep []animal, flocks []int32) []animal {
	shuffle(d, wolves)
	next = slices.Grow(next, 2*len(wolves))
	for i := range wolves {
		w := &wolves[i]
		// The sheep were shuffled, so the first in a cell is a random one.
		if first := &flocks[m.walk(d, w)]; *first != 0 {
			prey := &sheep[*first-1]
			prey.energy, *first = -1, prey.next
			w.energy += 13
		}
		if w.energy >= 0 {
			next = breed(d, next, w, m.WolfBreeding)
		}
	}
	return next
}

func breed(d *dice, next []animal, a *animal, chance float64) []animal {
	if d.unit() < chance {
		a.energy /= 2
		next = append(next, *a)
	}
	return append(next, *a)
}
