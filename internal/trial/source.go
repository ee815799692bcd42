package trial

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"

	"github.com/shoal/shoal/kerneltest"
)

// Extent bounds the ordinary integers, and half of it the ordinary floats. Tables and grids are at least so long, so
// that indexes are in range and queries find neighbours.
const Extent = 16

// ramp is the length of a run of rows that count up: two of the widest tiles, so that one lies inside it wherever it starts.
const ramp = 32

// Wide is the least length of a table, or a row of a grid, in a world that is in order.
const Wide = ramp + 8

// A seed's remainder is its level: what its values are like.
const (
	positive    = iota // Everything is ordinary.
	signed             // A few of the rows' values are negative, and fewer awkward.
	awkwardRows        // The rows are awkward, and the parameters ordinary.
	awkwardAll
	inOrder  // Everything is ordinary, and rows count up.
	edgeRows // The rows are near the values that the kernel compares them with.
	edgeAll
	few // Each number is one of a few small integers.
	levels
)

// Source makes up a world's values.
type Source struct {
	*rand.Rand
	// Crowded asks for so many messages that a loop over them comes in several batches.
	Crowded bool
	// InOrder asks for lists in which neighbouring keys and cells have neighbouring messages.
	InOrder bool
	// Empty asks for lists without a message.
	Empty bool
	// Small asks for grids of a few cells, which a neighbourhood reaches all the way around.
	Small bool
	// Sparse asks for a few messages, half a period from the agents. In a long sum, a wrong last bit would be lost.
	Sparse bool

	level    uint64
	compared []float64
	data     []byte // The fuzzer's say: while it lasts, it supplies the bits of the rows' numbers.
}

func isCrowded(seed uint64) bool { return seed%(4*levels) == levels+positive }

func newSource(seed uint64, data []byte, compared []float64) *Source {
	return &Source{
		Rand: rand.New(rand.NewPCG(seed, 0)), Crowded: isCrowded(seed), InOrder: seed%levels == inOrder,
		Empty: seed%(8*levels) == levels+few, Small: seed%levels == few, Sparse: seed%(2*levels) == edgeRows,
		level: seed % levels, compared: compared, data: data,
	}
}

// Row fills a number that belongs to one agent, message or element of a table.
func (s *Source) Row(v reflect.Value) {
	switch {
	case len(s.data) >= int(v.Type().Size()):
		var word [8]byte
		s.data = s.data[copy(word[:v.Type().Size()], s.data):]
		setBits(v, binary.LittleEndian.Uint64(word[:]))
	case s.level == few:
		s.small(v)
	case s.level >= edgeRows && s.IntN(2) == 0:
		s.near(v, s.constant())
	case (s.level == awkwardRows || s.level == awkwardAll) && s.IntN(2) == 0, s.level == signed && s.IntN(8) == 0:
		s.awkward(v)
	default:
		s.ordinary(v, 0, s.level != positive && !s.InOrder && s.IntN(8) == 0)
	}
}

// Parameter fills a number that all rows share.
func (s *Source) Parameter(v reflect.Value) {
	switch {
	case s.level == few:
		s.small(v)
	case s.level == edgeAll && s.IntN(2) == 0:
		s.near(v, s.constant())
	case s.level == awkwardAll && s.IntN(2) == 0:
		s.awkward(v)
	default:
		s.ordinary(v, 1, false)
	}
}

// small makes ties common between sums and products too.
func (s *Source) small(v reflect.Value) {
	if n := s.IntN(4); v.CanFloat() {
		v.SetFloat(float64(n))
	} else {
		setBits(v, uint64(n))
	}
}

// ordinary favours what models compare and count with: states, probabilities, and round numbers that tie.
func (s *Source) ordinary(v reflect.Value, least int, negative bool) {
	sign := 1
	if negative {
		sign = -1
	}
	if !v.CanFloat() {
		if v.Kind() == reflect.Bool {
			least = 0
		}
		setBits(v, uint64(sign*(least+s.IntN([...]int{4, Extent - least}[s.IntN(2)]))))
		return
	}
	x := s.Float64()
	switch s.IntN(4) {
	case 0:
		x = float64(least+s.IntN(Extent-least)) / 2
	case 1, 2:
		x *= Extent / 2
	}
	v.SetFloat(float64(sign) * x)
}

func (s *Source) awkward(v reflect.Value) {
	switch size := v.Type().Size(); {
	case v.CanFloat() && s.IntN(4) == 0:
		// Maths changes method at magnitudes between the ordinary and the arbitrary.
		v.SetFloat(math.Ldexp(s.Float64()-0.5, s.IntN(48)-20))
	case v.Kind() == reflect.Float32:
		v.SetFloat(float64(kerneltest.Awkward[float32](s.Rand, 1)[0]))
	case v.Kind() == reflect.Float64:
		v.SetFloat(kerneltest.Awkward[float64](s.Rand, 1)[0])
	case s.IntN(2) == 0:
		setBits(v, s.Uint64()>>s.IntN(64)^-s.Uint64N(2))
	default:
		// The ends of each width, and their neighbours.
		setBits(v, 1<<(8<<s.IntN(4)-1)<<s.IntN(2)-s.Uint64N(2))
		if s.IntN(4) == 0 {
			setBits(v, 1<<(8*size-1)-s.Uint64N(2))
		}
	}
}

func setBits(v reflect.Value, bits uint64) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(bits&1 != 0)
	case v.Kind() == reflect.Float32:
		v.SetFloat(float64(math.Float32frombits(uint32(bits))))
	case v.Kind() == reflect.Float64:
		v.SetFloat(math.Float64frombits(bits))
	case v.CanInt():
		v.SetInt(int64(bits))
	default:
		v.SetUint(bits)
	}
}

// TableLength returns a length for a table. Only an unkind world's may be too short for an ordinary index.
func (s *Source) TableLength() int {
	switch {
	case s.level == awkwardAll && s.IntN(4) == 0:
		return s.IntN(4)
	case s.InOrder:
		return Wide
	}
	return Extent + s.IntN(Extent)
}
