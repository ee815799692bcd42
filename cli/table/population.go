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

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/layout"
)

// Population is a view of agents as columns.
type Population struct {
	Name    string
	IDs     []uint64
	Fields  []string        // The columns' headers; see [FieldNames].
	Columns []reflect.Value // A slice for each field, at least as long as IDs.
}

// Column returns the slice that holds a field, or the zero Value.
func (p Population) Column(field string) reflect.Value {
	if i := slices.Index(p.Fields, field); i >= 0 {
		return p.Columns[i]
	}
	return reflect.Value{}
}

// blocks yields the agents in an order from [byID]. Each block is valid until the next. Gathering a block at a time
// lets its cache misses overlap.
func (p Population) blocks(order []int32) iter.Seq[Population] {
	return func(yield func(Population) bool) {
		if order == nil {
			yield(p)
			return
		}
		size := min(len(p.IDs), 1024)
		block := Population{Name: p.Name, IDs: make([]uint64, size), Fields: p.Fields}
		for _, column := range p.Columns {
			block.Columns = append(block.Columns, reflect.MakeSlice(column.Type(), size, size))
		}
		for rows := range slices.Chunk(order, size) {
			block.IDs = block.IDs[:len(rows)]
			for i, row := range rows {
				block.IDs[i] = p.IDs[row]
			}
			for i, column := range p.Columns {
				layout.Leaf{Type: column.Type().Elem()}.Gather(block.Columns[i].UnsafePointer(), column.UnsafePointer(), rows)
			}
			if !yield(block) {
				return
			}
		}
	}
}

// byID returns the rows in order of id, or nil if they are so already. That is the order in which agents were read or
// born, however a model has sorted them since.
func byID(ids []uint64) []int32 {
	if slices.IsSorted(ids) {
		return nil
	}
	least := slices.Min(ids)
	span := slices.Max(ids) - least + 1
	if span > 4*uint64(len(ids)) {
		rows := buffer.Resize([]int32(nil), len(ids))
		for row := range rows {
			rows[row] = int32(row)
		}
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(ids[a], ids[b]) })
		return rows
	}
	// Few agents have died, so each row can go straight to its place.
	rows := buffer.Resize([]int32(nil), int(span))
	for i := range rows {
		rows[i] = -1
	}
	for row, id := range ids {
		rows[id-least] = int32(row)
	}
	return slices.DeleteFunc(rows, func(row int32) bool { return row < 0 })
}

// checkColumns refuses a population that was put together wrongly, before its memory is gathered.
func checkColumns(populations []Population) error {
	for _, p := range populations {
		if len(p.Columns) != len(p.Fields) {
			return fmt.Errorf("the %s have %d fields and %d columns", p.Name, len(p.Fields), len(p.Columns))
		}
		for i, column := range p.Columns {
			if column.Kind() != reflect.Slice || column.Len() < len(p.IDs) || column.Type().Elem().Kind() > reflect.Complex128 {
				return fmt.Errorf("the column %s of the %s is not a slice of %d numbers or bools", p.Fields[i], p.Name, len(p.IDs))
			}
		}
	}
	return nil
}

// SHA256 digests every field of every agent, in order of id. All NaNs count as one; no other two values do.
// It panics if a population's columns are not as [Population] describes them.
func SHA256(populations []Population) string {
	if err := checkColumns(populations); err != nil {
		panic(err)
	}
	hash := sha256.New()
	w := bufio.NewWriterSize(hash, 1<<14)
	var bits []byte
	for _, p := range populations {
		fmt.Fprintf(w, "%q %d %q\n", p.Name, len(p.IDs), p.Fields)
		order := byID(p.IDs)
		for i := range p.Columns {
			for block := range (Population{IDs: p.IDs, Columns: p.Columns[i : i+1]}).blocks(order) {
				for row := range block.IDs {
					bits = appendBits(bits[:0], block.Columns[0].Index(row))
					_, _ = w.Write(bits) // A hash accepts every write.
				}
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
