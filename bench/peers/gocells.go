package peers

import (
	"math"
	"slices"
)

// goCells is the cell list that a careful Go programmer would write: a dense grid of unit cells, a counting sort, and an
// inner loop with neither branches nor bounds checks.
type goCells struct {
	in           [][]float32
	sorted       [3][]float32
	stride       [3]int32
	cell, home   []int32 // By row, and in sorted order.
	first, count []int32
	sum          []float32
}

// GoCells is a branch-free cell list in Go, as a [Peer] for Sum. Like [Kit.Cells], it leaves its results in sorted order.
func GoCells(job Job) (Runner, error) {
	n := job.Points.Len()
	g := &goCells{in: job.Points, cell: make([]int32, n), home: make([]int32, n), count: make([]int32, n), sum: make([]float32, n)}
	for axis := range g.in {
		g.sorted[axis] = make([]float32, n)
	}
	return InProcess{
		Do: func() error {
			g.build()
			g.search()
			return nil
		},
		Result: func() Answer { return AddUp(g.count, g.sum) },
	}, nil
}

func (g *goCells) build() {
	clear(g.cell)
	cells := int32(1)
	for axis, column := range g.in {
		low, high := column[0], column[0]
		for _, v := range column {
			if v < low {
				low = v
			}
			if v > high {
				high = v
			}
		}
		for i, v := range column {
			g.cell[i] += cells * (int32(v-low) + 1)
		}
		g.stride[axis] = cells
		cells *= int32(high-low) + 3
	}
	g.first = slices.Grow(g.first[:0], int(cells)+1)[:cells+1]
	clear(g.first)
	for _, cell := range g.cell {
		g.first[cell]++
	}
	total := int32(0)
	for cell, members := range g.first {
		total += members
		g.first[cell] = total
	}
	for i, cell := range g.cell {
		g.first[cell]--
		place := g.first[cell]
		g.home[place] = cell
		for axis, column := range g.in {
			g.sorted[axis][place] = column[i]
		}
	}
}

// tally adds d2 to sum and 1 to count if d2 is at most 1, by masks.
func tally(sum float32, count int32, d2 float32) (float32, int32) {
	const justOverOne = 0x3f800001
	bits := int32(math.Float32bits(d2))
	near := (bits - justOverOne) >> 31
	return sum + math.Float32frombits(uint32(bits&near)), count - near
}

func (g *goCells) search() {
	x, y, z := g.sorted[0], g.sorted[1], g.sorted[2]
	rows := []int32{-g.stride[1], 0, g.stride[1]}
	if z != nil {
		for _, row := range rows[:3] {
			rows = append(rows, row-g.stride[2], row+g.stride[2])
		}
	}
	for i, home := range g.home {
		sum, count := float32(0), int32(0)
		for _, row := range rows {
			from, to := g.first[home+row-1], g.first[home+row+2]
			if z == nil {
				sum, count = scan2D(sum, count, x[from:to], y[from:to], x[i], y[i])
			} else {
				sum, count = scan3D(sum, count, x[from:to], y[from:to], z[from:to], x[i], y[i], z[i])
			}
		}
		g.sum[i], g.count[i] = sum, count
	}
}

func scan2D(sum float32, count int32, xs, ys []float32, x, y float32) (float32, int32) {
	ys = ys[:len(xs)]
	for j := range xs {
		dx, dy := xs[j]-x, ys[j]-y
		sum, count = tally(sum, count, dx*dx+dy*dy)
	}
	return sum, count
}

func scan3D(sum float32, count int32, xs, ys, zs []float32, x, y, z float32) (float32, int32) {
	ys, zs = ys[:len(xs)], zs[:len(xs)]
	for j := range xs {
		dx, dy, dz := xs[j]-x, ys[j]-y, zs[j]-z
		sum, count = tally(sum, count, dx*dx+dy*dy+dz*dz)
	}
	return sum, count
}
