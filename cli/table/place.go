package table

import "slices"

// Place gives each agent the position, and nothing else, that init sets in a copy of blank. It reports whether any
// position differs from that of blank.
func Place[A any](agents []A, blank A, init func(i int, a *A)) (moved bool, err error) {
	from, to := blank, blank
	names, sources, err := fieldsOf(&from, &File{})
	if err != nil {
		return false, err
	}
	_, targets, _ := fieldsOf(&to, &File{})
	var position []int
	for _, field := range Position(names) {
		if field != "" {
			position = append(position, slices.Index(names, field))
		}
	}
	for i := range agents {
		from, to = blank, agents[i]
		init(i, &from)
		for _, field := range position {
			moved = moved || !targets[field].Equal(sources[field])
			targets[field].Set(sources[field])
		}
		agents[i] = to
	}
	return moved, nil
}
