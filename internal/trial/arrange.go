package trial

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/kerneltest"
)

// checkInRotation returns a check of c.N rows that get through. At each new length, it first puts one or two that fail among them.
func checkInRotation(w World) func(c *kerneltest.Case) {
	good, bad := w.Rows()
	last := -1
	return func(c *kerneltest.Case) {
		var rows []int
		for i := 0; i < c.N && len(good) > 0; i++ {
			rows = append(rows, good[(7*c.N+i)%len(good)])
		}
		if len(bad) > 0 && c.N != last {
			mixed := slices.Clone(rows)
			for range 1 + c.N%2 {
				mixed = slices.Insert(mixed, c.Rand.IntN(len(mixed)+1), bad[c.Rand.IntN(len(bad))])
			}
			w.Check(c, mixed)
		}
		if last = c.N; !c.Failed() {
			w.Check(c, rows)
		}
	}
}

func check(tb testing.TB, w World, rows []int) {
	if !tb.Failed() {
		kerneltest.Run(tb, len(rows), func(c *kerneltest.Case) { w.Check(c, rows) })
	}
}

// checkLoneRows runs rows apart from the others. A kernel takes a branch, or fails, if any lane of a tile needs to, so in a
// mixed tile one row hides a mistake about another. A row that fills the span also meets each lane of each copy of the code.
func (k Kernel) checkLoneRows(tb testing.TB, s *Source, w World) {
	good, bad := w.Rows()
	if len(good) == 0 {
		return
	}
	among := func(row int) []int {
		rows := slices.Repeat([]int{good[s.IntN(len(good))]}, s.IntN(k.Span))
		return slices.Insert(rows, s.IntN(len(rows)+1), row)
	}
	most := testmode.Size(4, 64)
	if s.Crowded {
		most /= 4
	}
	for _, i := range s.Perm(len(good))[:min(len(good), most)] {
		check(tb, w, slices.Repeat(good[i:i+1], k.Span))
		check(tb, w, among(good[i]))
	}
	for _, i := range s.Perm(len(bad))[:min(len(bad), most)] {
		check(tb, w, among(bad[i]))
	}
}
