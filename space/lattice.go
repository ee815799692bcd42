package space

// Cell is a place on a grid, from 0. In 2D, Z is 0.
type Cell struct{ X, Y, Z int32 }

// lattice numbers the cells of a box, x fastest.
type lattice struct{ size Cell }

func (l *lattice) cells() int { return int(l.size.X) * int(l.size.Y) * int(l.size.Z) }

func (l *lattice) holds(c Cell) bool {
	return uint32(c.X) < uint32(l.size.X) && uint32(c.Y) < uint32(l.size.Y) && uint32(c.Z) < uint32(l.size.Z)
}

func (l *lattice) index(c Cell) int32 { return (c.Z*l.size.Y+c.Y)*l.size.X + c.X }

func (l *lattice) cell(index int32) Cell {
	row := uint32(index) / uint32(l.size.X)
	return Cell{index - int32(row)*l.size.X, int32(row % uint32(l.size.Y)), int32(row / uint32(l.size.Y))}
}

// span is count cells along an axis from first on, which carry on at 0 after the axis's last.
type span struct{ first, count int32 }

// wrappedSpan returns the cells from lo to hi of a periodic axis of n, each once.
func wrappedSpan(lo, hi int64, n int32) span {
	if hi-lo+1 >= int64(n) {
		return span{0, n}
	}
	return span{modulo(lo, n), int32(hi - lo + 1)}
}

// clippedSpan returns the cells from lo to hi that lie on an axis of n.
func clippedSpan(lo, hi int64, n int32) span {
	lo, hi = min(max(lo, 0), int64(n)), min(hi, int64(n)-1)
	return span{int32(lo), int32(max(hi-lo+1, 0))}
}

func modulo(i int64, n int32) int32 {
	if uint64(i) >= uint64(n) {
		if i %= int64(n); i < 0 {
			i += int64(n)
		}
	}
	return int32(i)
}

// at returns the span's i-th cell on an axis of n.
func (s span) at(i, n int32) int32 {
	if i += s.first; i >= n {
		i -= n
	}
	return i
}

// window is a block of cells.
type window struct{ x, y, z span }

// runs calls yield with each stretch of consecutive cells in w, until it returns false.
func (l *lattice) runs(w window) func(yield func(lo, hi int32) bool) {
	return func(yield func(lo, hi int32) bool) {
		for k := range w.z.count {
			for j := range w.y.count {
				row := l.index(Cell{0, w.y.at(j, l.size.Y), w.z.at(k, l.size.Z)})
				for lo, hi := w.x.first, w.x.first+w.x.count; hi > 0; lo, hi = 0, hi-l.size.X {
					if !yield(row+lo, row+min(hi, l.size.X)) {
						return
					}
				}
			}
		}
	}
}
