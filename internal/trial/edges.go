package trial

import (
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// landmark is a value that a kernel may compare another against, as a float and as the bits of an integer.
type landmark struct {
	float float64
	bits  uint64
}

func floatMark(x float64) landmark {
	if math.Abs(x) < 1<<63 {
		return landmark{x, uint64(int64(x))}
	}
	return landmark{x, 1 << 63}
}

func markOf(v reflect.Value) landmark {
	switch {
	case v.CanFloat():
		return floatMark(v.Float())
	case v.CanInt():
		return landmark{float64(v.Int()), uint64(v.Int())}
	case v.CanUint():
		return landmark{float64(v.Uint()), v.Uint()}
	}
	return landmark{}
}

// corners are where arithmetic itself changes its behaviour, and so count for every kernel. Zero is the commonest.
var corners = []float64{0, 0, 0, 1, 0.5, 2, 0x1p-126, math.Inf(1), math.NaN()}

// constant returns a corner, or a constant that the kernel compares against.
func (s *Source) constant() landmark {
	if len(s.compared) > 0 && s.IntN(2) == 0 {
		return floatMark(s.compared[s.IntN(len(s.compared))])
	}
	return floatMark(corners[s.IntN(len(corners))])
}

// near sets a number to a landmark, to a simple relative of it, or to a neighbour of either.
func (s *Source) near(v reflect.Value, mark landmark) {
	step := [...]int{0, 0, 0, 0, -1, 1}[s.IntN(6)]
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(s.IntN(2) == 0)
	case v.CanFloat():
		v.SetFloat(mark.float * [...]float64{1, 1, 1, 1, -1, -1, 2, -2, 0.5}[s.IntN(9)])
		if towards := math.Inf(step); step != 0 && v.Kind() == reflect.Float32 {
			v.SetFloat(float64(math.Nextafter32(float32(v.Float()), float32(towards))))
		} else if step != 0 {
			v.SetFloat(math.Nextafter(v.Float(), towards))
		}
	case v.Type().Size() == 8 && s.IntN(3) == 0:
		// Lanes hold such a number in halves, so one half must match where the other does not.
		setBits(v, mark.bits+uint64(step)+uint64(s.IntN(5)-2)<<32)
	default:
		setBits(v, mark.bits*[...]uint64{1, 1, 1, 1, math.MaxUint64}[s.IntN(5)]+uint64(step))
	}
}

// Relate makes some of the rows' numbers depend on others, since comparisons go wrong at their edge, and independent
// draws never meet it. The others are those of the same row, and all that the shared values lead to.
func (s *Source) Relate(rows [][]reflect.Value, shared ...reflect.Value) {
	if s.InOrder {
		s.ramps(rows)
	}
	if s.level == positive || s.InOrder {
		return
	}
	odds, fields := 8, landmarks(shared)
	if s.level >= edgeRows {
		odds = 3
	}
	for _, row := range rows {
		for _, v := range row {
			switch {
			case s.IntN(odds) != 0:
			case len(fields) == 0 || s.IntN(3) == 0:
				s.near(v, markOf(row[s.IntN(len(row))]))
			default:
				s.near(v, s.pick(fields, v.CanFloat()))
			}
		}
	}
}

// ramps makes runs of rows that are alike, except for some numbers that count up, or down. A kernel has code of its own
// for lanes that look up neighbouring elements.
func (s *Source) ramps(rows [][]reflect.Value) {
	for run := range slices.Chunk(rows, ramp) {
		for i, head := range run[0] {
			counts, from, by := head.Kind() != reflect.Bool && s.IntN(2) == 0, s.IntN(3), 1
			if s.IntN(4) == 0 {
				from, by = from+ramp, -1
			}
			for k, row := range run {
				if counts {
					row[i].Set(reflect.ValueOf(from + by*k).Convert(head.Type()))
				} else {
					row[i].Set(head)
				}
			}
		}
	}
}

// field holds the values of a parameter, or of one field in all the elements of a table.
type field struct {
	isFloat bool
	marks   []landmark
}

// pick prefers a field of the same class of number.
func (s *Source) pick(fields []*field, isFloat bool) landmark {
	f := fields[s.IntN(len(fields))]
	for tries := 0; tries < 3 && f.isFloat != isFloat; tries++ {
		f = fields[s.IntN(len(fields))]
	}
	return f.marks[s.IntN(len(f.marks))]
}

// landmarks gathers the numbers that the roots lead to, by field, so that a long table does not drown a parameter. It
// leaves out zeros, which fill every unused buffer.
func landmarks(roots []reflect.Value) (fields []*field) {
	const enough = 64
	type step struct {
		from  *step
		field int
	}
	steps, byStep, seen := map[step]*step{}, map[*step]*field{}, map[unsafe.Pointer]bool{}
	next := func(from *step, field int) *step {
		if steps[step{from, field}] == nil {
			steps[step{from, field}] = &step{from, field}
		}
		return steps[step{from, field}]
	}
	var walk func(v reflect.Value, at *step)
	walk = func(v reflect.Value, at *step) {
		switch kind := v.Kind(); {
		case IsNumber(v.Type()) && kind != reflect.Bool && !v.IsZero():
			if byStep[at] == nil {
				byStep[at] = &field{isFloat: v.CanFloat()}
				fields = append(fields, byStep[at])
			}
			byStep[at].marks = append(byStep[at].marks, markOf(v))
		case kind == reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i), next(at, i))
			}
		case kind == reflect.Array || kind == reflect.Slice:
			walk(reflect.ValueOf(v.Len()), next(at, -1))
			for i := range min(v.Len(), enough) {
				walk(v.Index(i), at)
			}
		case kind == reflect.Pointer && !v.IsNil() && !seen[v.UnsafePointer()]:
			seen[v.UnsafePointer()] = true
			walk(v.Elem(), at)
		}
	}
	for i, root := range roots {
		walk(root, next(nil, i))
	}
	return fields
}
