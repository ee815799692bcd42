package table

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
)

// Population is a view of agents as columns.
type Population struct {
	Name    string
	IDs     []uint64
	Fields  []string        // The columns' headers; see [FieldName].
	Columns []reflect.Value // A slice for each field, as long as IDs.
}

// Column returns the slice that holds a field, or the zero Value.
func (p Population) Column(field string) reflect.Value {
	if i := slices.Index(p.Fields, field); i >= 0 {
		return p.Columns[i]
	}
	return reflect.Value{}
}

// byID yields the rows in order of id, which is the order that agents were read or born in, however a model has
// sorted them since.
func (p Population) byID() iter.Seq[int] {
	var order []int32
	if !slices.IsSorted(p.IDs) {
		order = sortedRows(p.IDs)
	}
	return func(yield func(int) bool) {
		for row := range p.IDs {
			if order != nil {
				row = int(order[row])
			}
			if !yield(row) {
				return
			}
		}
	}
}

func sortedRows(ids []uint64) []int32 {
	least := slices.Min(ids)
	span := slices.Max(ids) - least + 1
	if span > 4*uint64(len(ids)) {
		rows := make([]int32, len(ids))
		for row := range rows {
			rows[row] = int32(row)
		}
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(ids[a], ids[b]) })
		return rows
	}
	// Few agents have died, so each row can go straight to its place.
	rows := slices.Repeat([]int32{-1}, int(span))
	for row, id := range ids {
		rows[id-least] = int32(row)
	}
	return slices.DeleteFunc(rows, func(row int32) bool { return row < 0 })
}

// allFields lists every population's fields, each once.
func allFields(populations []Population) []string {
	var fields []string
	for _, p := range populations {
		for _, field := range p.Fields {
			if !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// SHA256 digests every field of every agent, in order of id. All NaNs count as one; no other two values do.
func SHA256(populations []Population) string {
	hash := sha256.New()
	w := bufio.NewWriterSize(hash, 1<<14)
	for _, p := range populations {
		fmt.Fprintf(w, "%q %d %q\n", p.Name, len(p.IDs), p.Fields)
		rows := p.byID()
		for _, column := range p.Columns {
			for row := range rows {
				if w.Available() < 16 {
					_ = w.Flush() // A hash accepts every write.
				}
				_, _ = w.Write(appendBits(w.AvailableBuffer(), column.Index(row)))
			}
		}
	}
	_ = w.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}

// appendBits widens a value to 64 bits, so that an int is the same on every platform.
func appendBits(b []byte, v reflect.Value) []byte {
	var bits uint64
	switch {
	case v.CanFloat():
		bits = floatBits(v.Float())
	case v.CanInt():
		bits = uint64(v.Int())
	case v.CanUint():
		bits = v.Uint()
	case v.CanComplex():
		b = binary.LittleEndian.AppendUint64(b, floatBits(real(v.Complex())))
		bits = floatBits(imag(v.Complex()))
	case v.Bool():
		bits = 1
	}
	return binary.LittleEndian.AppendUint64(b, bits)
}

func floatBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0x7ff8 << 48
	}
	return math.Float64bits(f)
}
