package engine

import "math"

type bird struct{ x, y, vx, vy float64 }

type perched struct {
	bird
	index int
}

// sky is a cell list whose cells hold the birds themselves.
type sky struct {
	side, vision float64
	across       int // Cells along a side: 3 or more.
	cells        [][]perched
	perches      []struct{ cell, place int32 }
	seen         []bird // The neighbours of one bird, with their offsets in x and y.
}

// Flocking runs the flocking model, and returns the final polarisation.
func Flocking(seed uint64, birds int, side, vision float64, steps int) float64 {
	d := newDice(seed)
	s := &sky{side: side, vision: vision, across: int(side / vision), seen: make([]bird, birds+1)}
	s.cells, s.perches = make([][]perched, s.across*s.across), make([]struct{ cell, place int32 }, birds)
	order := make([]int32, birds)
	for i := range order {
		order[i] = int32(i)
		s.land(perched{bird{d.unit() * side, d.unit() * side, 2*d.unit() - 1, 2*d.unit() - 1}, i})
	}
	for range steps {
		shuffle(d, order)
		for _, i := range order {
			s.fly(i)
		}
	}
	var x, y float64
	for _, p := range s.perches {
		b := s.cells[p.cell][p.place]
		x, y = x+b.vx, y+b.vy
	}
	return math.Hypot(x, y) / float64(birds)
}

func (s *sky) cellOf(b bird) (x, y int) {
	scale := float64(s.across) / s.side
	return min(int(b.x*scale), s.across-1), min(int(b.y*scale), s.across-1)
}

func (s *sky) land(b perched) {
	x, y := s.cellOf(b.bird)
	cell, p := y*s.across+x, &s.perches[b.index]
	p.cell, p.place = int32(cell), int32(len(s.cells[cell]))
	s.cells[cell] = append(s.cells[cell], b)
}

func (s *sky) fly(i int32) {
	p := s.perches[i]
	cell := s.cells[p.cell]
	b := cell[p.place]
	seen := s.look(b.bird)
	var towardsX, towardsY, crowdX, crowdY float64
	alongX, alongY := -b.vx, -b.vy // It saw itself.
	for j := range seen {
		o := &seen[j]
		towardsX, towardsY, alongX, alongY = towardsX+o.x, towardsY+o.y, alongX+o.vx, alongY+o.vy
		if o.x*o.x+o.y*o.y < 1 {
			crowdX, crowdY = crowdX+o.x, crowdY+o.y
		}
	}
	n := float64(max(len(seen)-1, 1))
	b.vx += (0.03*towardsX - 0.015*crowdX + 0.05*alongX) / n
	b.vy += (0.03*towardsY - 0.015*crowdY + 0.05*alongY) / n
	speed := math.Sqrt(b.vx*b.vx + b.vy*b.vy)
	b.vx, b.vy = b.vx/speed, b.vy/speed
	b.x, b.y = s.wrap(b.x+b.vx), s.wrap(b.y+b.vy)
	if x, y := s.cellOf(b.bird); y*s.across+x == int(p.cell) {
		cell[p.place] = b
		return
	}
	last := cell[len(cell)-1]
	cell[p.place], s.perches[last.index].place, s.cells[p.cell] = last, p.place, cell[:len(cell)-1]
	s.land(b)
}

func (s *sky) wrap(v float64) float64 {
	if v < 0 {
		return v + s.side
	}
	if v >= s.side {
		return v - s.side
	}
	return v
}

func (s *sky) look(b bird) []bird {
	cx, cy := s.cellOf(b)
	n := 0
	for j := cy - 1; j <= cy+1; j++ {
		row, y := s.beyond(j, b.y)
		for i := cx - 1; i <= cx+1; i++ {
			column, x := s.beyond(i, b.x)
			if cell := s.cells[row*s.across+column]; len(cell) > 0 {
				n = sift(s.seen, n, cell, x, y, s.vision*s.vision)
			}
		}
	}
	return s.seen[:n]
}

// beyond wraps a cell's number along an axis, and shifts the looker to match.
func (s *sky) beyond(cell int, v float64) (int, float64) {
	if cell < 0 {
		return cell + s.across, v + s.side
	}
	if cell >= s.across {
		return 0, v - s.side
	}
	return cell, v
}

// sift keeps the birds in sight without a branch, which halves the time of a run. Inlined, it would spill its counter.
//
//go:noinline
func sift(seen []bird, n int, cell []perched, x, y, r2 float64) int {
	for j := range cell {
		o, to := &cell[j], &seen[n]
		dx, dy := o.x-x, o.y-y
		to.x, to.y, to.vx, to.vy = dx, dy, o.vx, o.vy
		n += one(dx*dx+dy*dy <= r2)
	}
	return n
}
