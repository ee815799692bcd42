package trial

import (
	"math"
	"reflect"
	"testing"

	"github.com/shoal/shoal/internal/testmode"
)

// Tunable is a world whose numbers may still be changed.
type Tunable interface {
	World
	// Floats returns the floats that bear on those rows and may be set.
	Floats(rows []int) []reflect.Value
	// Decisions sums up what the rows' turn decides, leaving out what it measures: who dies, say, but not where they
	// go. It reports false if the turn runs on. It is called after each change.
	Decisions(tb testing.TB, rows []int) (summary string, ends bool)
}

// probeThresholds tries both sides of the point at which one number tips a decision. That is where a comparison ties, also
// between values that no input holds, such as a draw and a computed probability.
func probeThresholds(tb testing.TB, s *Source, w Tunable) {
	const together = 16
	good, _ := w.Rows()
	for range testmode.Size(1, 8) {
		first := s.IntN(max(len(good)-together, 0) + 1)
		rows := good[first:min(first+together, len(good))]
		if floats := w.Floats(rows); len(floats) > 0 && !s.Crowded {
			bisect(tb, w, rows, floats[s.IntN(len(floats))])
		}
	}
}

// bisect searches the bits of a float, which are in the order of its magnitude, from zero to past the ordinary values.
func bisect(tb testing.TB, w Tunable, rows []int, float reflect.Value) {
	defer float.SetFloat(float.Float())
	lo, hi := uint64(0), math.Float64bits(Extent)
	if float.Kind() == reflect.Float32 {
		hi = uint64(math.Float32bits(Extent))
	}
	decide := func(bits uint64) (string, bool) {
		setBits(float, bits)
		return w.Decisions(tb, rows)
	}
	below, ends := decide(lo)
	if above, alsoEnds := decide(hi); !ends || !alsoEnds || above == below {
		return
	}
	for hi-lo > 1 {
		middle := lo + (hi-lo)/2
		switch decided, ends := decide(middle); {
		case !ends:
			return
		case decided == below:
			lo = middle
		default:
			hi = middle
		}
	}
	for _, bits := range []uint64{lo, hi} {
		if _, ends := decide(bits); ends {
			check(tb, w, rows)
		}
	}
}
