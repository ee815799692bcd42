package table_test

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/testmode"
)

// columnsOf lays flat structs out as a population with ids from 1.
func columnsOf[A any](name string, rows []A) table.Population {
	p := table.Population{Name: name}
	for i := range rows {
		p.IDs = append(p.IDs, uint64(i+1))
	}
	for field := range reflect.TypeFor[A]().Fields() {
		column := reflect.MakeSlice(reflect.SliceOf(field.Type), len(rows), len(rows))
		for i, row := range rows {
			column.Index(i).Set(reflect.ValueOf(row).FieldByIndex(field.Index))
		}
		p.Fields, p.Columns = append(p.Fields, field.Name), append(p.Columns, column)
	}
	p.Fields = table.FieldNames(p.Fields)
	return p
}

func digest[A any](rows ...A) string {
	return table.SHA256([]table.Population{columnsOf("birds", rows)})
}

// requireRoundTrip writes the birds in both formats, and reads the same bits back.
func requireRoundTrip(t *testing.T, birds []bird) {
	t.Helper()
	populations := []table.Population{columnsOf("birds", birds)}
	var csv, xyz strings.Builder
	require.NoError(t, table.WriteCSV(&csv, populations, table.Frame{}))
	require.NoError(t, table.WriteXYZ(&xyz, populations, table.Frame{}))
	for name, text := range map[string]string{"a.csv": csv.String(), "a.xyz": xyz.String()} {
		back, notes, err := read(name, text, bird{})
		require.NoError(t, err)
		require.Empty(t, notes)
		require.Equal(t, digest(birds...), digest(back...), name)
	}
}

func TestCSVStatesAnyBox(t *testing.T) {
	for written, want := range map[[3]float64][3]float64{{}: {}, {0.1, 0.1}: {0.1, 0.1, 0.1}, {3, 4}: {3, 4}, {3, 3, 1e-7}: {3, 3, 1e-7}} {
		var text strings.Builder
		require.NoError(t, table.WriteCSV(&text, []table.Population{columnsOf("birds", []bird{{}, {}})}, table.Frame{Box: written}))
		f, err := table.Load("a.csv", strings.NewReader(text.String()))
		require.NoError(t, err)
		box, err := f.Box()
		require.NoError(t, err)
		require.Equal(t, want, box.Sides, text.String())
	}
}

func TestEveryValueReadsBackExactly(t *testing.T) {
	birds := []bird{{float32(math.Copysign(0, -1)), math.SmallestNonzeroFloat32, math.NaN(), -128, true}, {Speed: math.Inf(-1)}}
	r := rand.New(rand.NewPCG(1, 2))
	for range testmode.Size(2000, 20000) {
		finite := math.Float32frombits(r.Uint32() &^ (1 << (23 + r.IntN(8))))
		birds = append(birds, bird{finite, r.Float32() * 400, math.Float64frombits(r.Uint64()), int8(r.Int()), r.IntN(2) == 0})
	}
	requireRoundTrip(t, birds)
}

func TestRowsAreWrittenInOrderOfID(t *testing.T) {
	type one struct{ X int32 }
	for _, ids := range [][]uint64{{3, 1, 2}, {9, 4, 7}, {1 << 40, 5, 1 << 20}} {
		p := columnsOf("birds", []one{{30}, {10}, {20}})
		p.IDs = ids
		var text strings.Builder
		require.NoError(t, table.WriteCSV(&text, []table.Population{p}, table.Frame{}))
		assert.Equal(t, fmt.Sprintf("x,id\n10,%d\n20,%d\n30,%d\n", ids[1], ids[2], ids[0]), text.String())
		assert.Equal(t, digest(one{10}, one{20}, one{30}), table.SHA256([]table.Population{p}))
	}
}

func TestDigestExcusesOnlyNaNs(t *testing.T) {
	type pair struct {
		A float32
		B float64
	}
	assert.Equal(t,
		digest(pair{math.Float32frombits(0x7fc00000), math.Float64frombits(0x7ff8000000000001)}),
		digest(pair{math.Float32frombits(0xff800123), math.Float64frombits(0xfff0000000000abc)}))
	assert.NotEqual(t, digest(pair{}), digest(pair{B: math.Copysign(0, -1)}))
	assert.NotEqual(t, digest(pair{A: 1}), digest(pair{A: math.Nextafter32(1, 2)}))
	assert.NotEqual(t, digest(pair{A: 1}, pair{A: 2}), digest(pair{A: 2}, pair{A: 1}))
}

func TestFramesStateTheirBoxAndWhereItWraps(t *testing.T) {
	const properties = "Properties=species:S:1:pos:R:3:id:I:1"
	for want, frame := range map[string]table.Frame{
		properties + ` pbc="F F F" tick=0`:                                  {Periodic: true},
		`Lattice="2 0 0 0 3 0 0 0 1" ` + properties + ` pbc="F F F" tick=7`: {Tick: 7, Box: [3]float64{2, 3}},
		`Lattice="2 0 0 0 3 0 0 0 1" ` + properties + ` pbc="T T F" tick=0`: {Box: [3]float64{2, 3}, Periodic: true},
		`Lattice="2 0 0 0 3 0 0 0 4" ` + properties + ` pbc="T T T" tick=0`: {Box: [3]float64{2, 3, 4}, Periodic: true},
	} {
		var text strings.Builder
		require.NoError(t, table.WriteXYZ(&text, []table.Population{columnsOf("dots", []struct{ X float32 }{})}, frame))
		assert.Equal(t, "0\n"+want+"\n", text.String())
	}
}

func TestColumnsThatDoNotFitTheirIDsAreRefused(t *testing.T) {
	for _, column := range []reflect.Value{reflect.ValueOf([]int{1}), reflect.ValueOf([]string{"a", "b"}), reflect.ValueOf(1), {}} {
		bad := []table.Population{{Name: "dots", IDs: []uint64{2, 1}, Fields: []string{"x"}, Columns: []reflect.Value{column}}}
		require.ErrorContains(t, table.WriteCSV(io.Discard, bad, table.Frame{}), "not a slice of 2 numbers")
		require.ErrorContains(t, table.WriteXYZ(io.Discard, bad, table.Frame{}), "not a slice of 2 numbers")
		assert.Panics(t, func() { table.SHA256(bad) })
	}
}
