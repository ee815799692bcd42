package fuzz

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/fuzz/internal/probe"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
)

// everyPath calls f with the option that runs rules as plain Go, and then compiled, on each instruction set.
func everyPath(f func(path string, how layer.RuleOption)) {
	f("go", layer.Plain())
	onEachISA(func() { f(asm.Active().String(), layer.RequireCompiled()) })
}

// tickOver runs one tick of rules over fresh copies of some agents, and returns them as it leaves them.
func tickOver[A any](t *testing.T, before []A, steps func(*agents.Population[A]) []*layer.Step) (after []A) {
	population := agents.New[A]()
	require.NoError(t, population.Append(len(before), func(i int, a *A) { *a = before[i] }))
	sim := layer.New(layer.Workers(1))
	sim.Add("probe", steps(population)...)
	require.NoError(t, sim.Run(t.Context(), 1))
	for _, a := range population.All() {
		after = append(after, a)
	}
	return after
}

// noise returns the same bytes on each call, to seed a corpus.
func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
	return data
}

// gridOracle is a grid as a map, whose neighbourhoods look at every cell.
type gridOracle struct {
	sides    [3]int
	wrapping messaging.Wrapping
	cells    map[[3]int]probe.Message
}

func (o gridOracle) wraps(axis int) bool { return o.wrapping>>axis&1 != 0 }

func (o gridOracle) place(a probe.GridAgent) (at [3]int, inside bool) {
	inside = true
	for axis, v := range [3]int32{a.X, a.Y, a.Z} {
		side := o.sides[axis]
		if at[axis] = int(v); o.wraps(axis) {
			at[axis] = (at[axis]%side + side) % side
		}
		inside = inside && at[axis] >= 0 && at[axis] < side
	}
	return at, inside
}

type gridNeighbour struct {
	msg    probe.Message
	offset [3]int
}

// others lists every cell but the centre, in reading order.
func (o gridOracle) others(centre [3]int) (all []gridNeighbour) {
	for i := range o.sides[0] * o.sides[1] * o.sides[2] {
		cell := [3]int{i % o.sides[0], i / o.sides[0] % o.sides[1], i / o.sides[0] / o.sides[1]}
		n := gridNeighbour{msg: o.cells[cell]}
		for axis, side := range o.sides {
			d := cell[axis] - centre[axis]
			if o.wraps(axis) {
				if d = (d + side) % side; 2*d > side {
					d -= side
				}
			}
			n.offset[axis] = d
		}
		if cell != centre {
			all = append(all, n)
		}
	}
	slices.SortFunc(all, func(a, b gridNeighbour) int {
		slices.Reverse(a.offset[:])
		slices.Reverse(b.offset[:])
		return slices.Compare(a.offset[:], b.offset[:])
	})
	return all
}

func (o gridOracle) answer(a probe.GridAgent) (got probe.GridAnswers) {
	centre, inside := o.place(a)
	if got.At, got.Has = o.cells[centre]; !inside {
		return got
	}
	for _, n := range o.others(centre) {
		var farthest, total int
		for _, d := range n.offset {
			farthest, total = max(farthest, d, -d), total+max(d, -d)
		}
		dx, dy, dz := int32(n.offset[0]), int32(n.offset[1]), int32(n.offset[2])
		if farthest <= int(a.R) {
			got.Moore.AddCell(n.msg, dx, dy, dz)
		}
		if total <= int(a.R) {
			got.VonNeumann.AddCell(n.msg, dx, dy, dz)
		}
		if farthest <= 2 && got.FirstFull.Value == 0 {
			got.FirstFull = n.msg
		}
	}
	return got
}

// gridAgents makes an agent of every four bytes, and holds output to the oracle's view of each one's write.
func gridAgents(t *testing.T, o gridOracle, hasZ bool, data []byte, output func(probe.GridAgent) error) (all []probe.GridAgent) {
	coordinate := func(b byte) int32 {
		if b < 240 {
			return int32(b%12) - 2
		}
		return [...]int32{math.MinInt32, math.MaxInt32, -1000, 1000}[b%4]
	}
	for ; len(data) >= 4 && len(all) < 70; data = data[4:] {
		a := probe.GridAgent{X: coordinate(data[0]), Y: coordinate(data[1]), R: [...]int32{0, 1, 1, 2, 3, 5, 9, math.MaxInt32}[data[3]%8]}
		if hasZ {
			a.Z = coordinate(data[2])
		}
		a.Msg = probe.Message{Value: int32(len(all) + 1), Tag: data[2]}
		at, inside := o.place(a)
		_, taken := o.cells[at]
		switch a.Around = inside; {
		case data[3] >= 200:
		case !inside:
			require.ErrorIs(t, output(a), messaging.ErrInvalidPosition)
		case taken:
			require.ErrorIs(t, output(a), messaging.ErrCellTaken)
		default:
			require.NoError(t, output(a))
			a.Writes, o.cells[at] = true, a.Msg
		}
		all = append(all, a)
	}
	for i := range all {
		all[i].Got = o.answer(all[i])
	}
	return all
}

func unanswered(want []probe.GridAgent) []probe.GridAgent {
	blank := slices.Clone(want)
	for i := range blank {
		blank[i].Got = probe.GridAnswers{}
	}
	return blank
}

func digestCells[O any](cells iter.Seq2[*probe.Message, O], offset func(O) (dx, dy, dz int32)) (d probe.Digest) {
	for m, at := range cells {
		dx, dy, dz := offset(at)
		d.AddCell(*m, dx, dy, dz)
	}
	return d
}

func seedGrids(f *testing.F) {
	for wrapping := range byte(8) {
		for i, sides := range [][3]byte{{0, 0, 0}, {1, 1, 1}, {2, 0, 3}, {7, 6, 4}} {
			f.Add(sides[0], sides[1], sides[2], wrapping, noise(150+40*i+int(wrapping)))
		}
	}
}

func FuzzGrid2D(f *testing.F) {
	seedGrids(f)
	f.Fuzz(func(t *testing.T, width, height, _, wrapping byte, data []byte) {
		o := gridOracle{[3]int{int(width%9) + 1, int(height%9) + 1, 1}, messaging.Wrapping(wrapping % 8), map[[3]int]probe.Message{}}
		grid, err := messaging.NewGrid2D[probe.Message](o.sides[0], o.sides[1], o.wrapping)
		require.NoError(t, err)
		want := gridAgents(t, o, false, data, func(a probe.GridAgent) error { return grid.TryOutput(a.Msg, a.X, a.Y) })
		grid.Finalize()
		offset := func(at messaging.CellOffset2D) (_, _, _ int32) { return at.DX, at.DY, 0 }
		for _, a := range want {
			got := probe.GridAnswers{At: grid.At(a.X, a.Y), Has: grid.Has(a.X, a.Y), FirstFull: a.Got.FirstFull}
			if a.Around {
				got.Moore = digestCells(grid.Moore(a.X, a.Y, a.R), offset)
				got.VonNeumann = digestCells(grid.VonNeumann(a.X, a.Y, a.R), offset)
			}
			require.Equal(t, a.Got, got, "%+v", a)
		}
		everyPath(func(path string, how layer.RuleOption) {
			require.Equal(t, want, tickOver(t, unanswered(want), func(p *agents.Population[probe.GridAgent]) []*layer.Step {
				return []*layer.Step{layer.Each(p, &probe.WriteGrid2D{To: grid.Out()}, how), layer.Each(p, &probe.ReadGrid2D{From: grid.In()}, how)}
			}), path)
		})
	})
}

func FuzzGrid3D(f *testing.F) {
	seedGrids(f)
	f.Fuzz(func(t *testing.T, width, height, depth, wrapping byte, data []byte) {
		o := gridOracle{[3]int{int(width%8) + 1, int(height%7) + 1, int(depth%6) + 1}, messaging.Wrapping(wrapping % 8), map[[3]int]probe.Message{}}
		grid, err := messaging.NewGrid3D[probe.Message](o.sides[0], o.sides[1], o.sides[2], o.wrapping)
		require.NoError(t, err)
		want := gridAgents(t, o, true, data, func(a probe.GridAgent) error { return grid.TryOutput(a.Msg, a.X, a.Y, a.Z) })
		grid.Finalize()
		offset := func(at messaging.CellOffset3D) (_, _, _ int32) { return at.DX, at.DY, at.DZ }
		for _, a := range want {
			got := probe.GridAnswers{At: grid.At(a.X, a.Y, a.Z), Has: grid.Has(a.X, a.Y, a.Z), FirstFull: a.Got.FirstFull}
			if a.Around {
				got.Moore = digestCells(grid.Moore(a.X, a.Y, a.Z, a.R), offset)
				got.VonNeumann = digestCells(grid.VonNeumann(a.X, a.Y, a.Z, a.R), offset)
			}
			require.Equal(t, a.Got, got, "%+v", a)
		}
		everyPath(func(path string, how layer.RuleOption) {
			require.Equal(t, want, tickOver(t, unanswered(want), func(p *agents.Population[probe.GridAgent]) []*layer.Step {
				return []*layer.Step{layer.Each(p, &probe.WriteGrid3D{To: grid.Out()}, how), layer.Each(p, &probe.ReadGrid3D{From: grid.In()}, how)}
			}), path)
		})
	})
}
