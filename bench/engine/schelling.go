package engine

// Schelling runs the schelling model, and returns how many agents were happy in the last step.
func Schelling(seed uint64, agents, side, radius, minimum, steps int) (happy int) {
	d := newDice(seed)
	// A margin of empty cells spares the count all clipping.
	width := side + 2*radius
	groups, vacant := make([]uint8, width*width), make([]int32, 0, side*side)
	for y := range side {
		for x := range side {
			vacant = append(vacant, int32((y+radius)*width+x+radius))
		}
	}
	shuffle(d, vacant)
	homes, vacant := vacant[:agents], vacant[agents:]
	for i, home := range homes {
		groups[home] = uint8(1 + i%2)
	}
	for range steps {
		shuffle(d, homes)
		happy = 0
		for i, home := range homes {
			group := groups[home]
			if alike(groups, int(home)-radius*width-radius, width, 2*radius+1, group)-1 >= minimum {
				happy++
				continue
			}
			to := &vacant[d.below(len(vacant))]
			groups[home], groups[*to] = 0, group
			homes[i], *to = *to, home
		}
	}
	return happy
}

// alike counts a group in a square of cells.
//
//go:noinline
func alike(groups []uint8, corner, width, span int, group uint8) (n int) {
	for range span {
		for _, g := range groups[corner : corner+span] {
			n += one(g == group)
		}
		corner += width
	}
	return n
}
