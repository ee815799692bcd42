package table_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/testmode"
)

// awkwardPaths are fields that resemble each other, a position, or a column that is no field.
var awkwardPaths = strings.Fields(`X Y Z x z Pos.X Pos.Y Position.X PosX Pos_X Pos R r Rate RATE ID Id ID_ I_D ShoalID Shoal_ID
	Population ShoalPopulation Species Energy Energy_ VX VY Vel.X Vel Vel[0] Momenta[0] Masses A[1][11] A[11][1] A_1_11 A[0].B
	True NaN Inf __ Größe Tick Lattice Numbers`)

var kinds = []reflect.Type{
	reflect.TypeFor[float32](), reflect.TypeFor[float64](), reflect.TypeFor[int8](), reflect.TypeFor[int64](),
	reflect.TypeFor[uint16](), reflect.TypeFor[uint64](), reflect.TypeFor[bool](), reflect.TypeFor[complex64](),
}

func randomPopulation(r *rand.Rand, name string) table.Population {
	p := table.Population{Name: name}
	for id := uint64(0); len(p.IDs) == 0 && name != "empty" || len(p.IDs) > 0 && r.IntN(3) > 0; {
		id += 1 + r.Uint64N(1<<r.IntN(40))
		p.IDs = append(p.IDs, id)
	}
	var paths []string
	for _, i := range r.Perm(len(awkwardPaths))[:r.IntN(12)] {
		paths = append(paths, awkwardPaths[i])
	}
	if r.IntN(4) > 0 && !slices.Contains(paths, "X") {
		paths = append(paths, "X")
	}
	p.Fields = table.FieldNames(paths)
	for range p.Fields {
		column := reflect.MakeSlice(reflect.SliceOf(kinds[r.IntN(len(kinds))]), len(p.IDs), len(p.IDs))
		for _, v := range column.Seq2() {
			number := math.Round(r.NormFloat64()*1e4) * math.Pow10(r.IntN(12)-8)
			switch {
			case v.CanFloat():
				v.SetFloat(number)
			case v.CanInt():
				v.SetInt(int64(r.Uint64()))
			case v.CanUint():
				v.SetUint(r.Uint64())
			case v.CanComplex():
				v.SetComplex(complex(number, -number))
			default:
				v.SetBool(number > 0)
			}
		}
		p.Columns = append(p.Columns, column)
	}
	return p
}

// readBack reads a table into populations that have the fields of like.
func readBack(t *testing.T, name, text string, like []table.Population) (back []table.Population) {
	t.Helper()
	f, err := table.Load(name, strings.NewReader(text))
	require.NoError(t, err)
	r := f.NewReader()
	for _, want := range like {
		p := table.Population{Name: want.Name, Fields: want.Fields}
		var fields []reflect.Value
		for _, column := range want.Columns {
			fields, p.Columns = append(fields, reflect.New(column.Type().Elem()).Elem()), append(p.Columns, reflect.Zero(column.Type()))
		}
		require.NoError(t, r.ReadValues(p.Name, p.Fields, fields, func() {
			for i, field := range fields {
				p.Columns[i] = reflect.Append(p.Columns[i], field)
			}
		}), "%.2000s", text)
		p.IDs = r.IDs()
		back = append(back, p)
	}
	notes, err := r.Finish()
	require.NoError(t, err, "%.2000s", text)
	require.Empty(t, notes, "%.2000s", text)
	require.NoError(t, r.CheckReplace(table.Frame{}), "%.2000s", text)
	return back
}

// written returns the populations' table in each format that can hold them, by a file's name.
func written(t *testing.T, populations []table.Population) map[string]string {
	var csv, xyz strings.Builder
	require.NoError(t, table.WriteCSV(&csv, populations, table.Frame{}))
	if table.CheckXYZ(populations) != nil {
		return map[string]string{"a.csv": csv.String()}
	}
	require.NoError(t, table.WriteXYZ(&xyz, populations, table.Frame{}))
	return map[string]string{"a.csv": csv.String(), "a.xyz": xyz.String()}
}

func TestAnyTableThatIsWrittenReadsBackAsWritten(t *testing.T) {
	names := []string{"sheep", "Sheep", "empty", "x", "id", "#1", "7", "population"}
	for seed := range uint64(testmode.Size(1000, 50_000)) {
		r := rand.New(rand.NewPCG(seed, 0))
		var populations []table.Population
		for _, i := range r.Perm(len(names))[:1+r.IntN(3)] {
			populations = append(populations, randomPopulation(r, names[i]))
		}
		for name, text := range written(t, populations) {
			back := readBack(t, name, text, populations)
			require.Equal(t, table.SHA256(populations), table.SHA256(back), "seed %d:\n%s", seed, text)
			for i, p := range populations {
				require.Equal(t, p.IDs, back[i].IDs, "seed %d:\n%s", seed, text)
			}
		}
	}
}

// Work is counted in allocations, which each pass over the table's header or its rows makes, and a clock would not show.
func TestWorkIsLinearInThePopulations(t *testing.T) {
	allocations := func(n int) float64 {
		var populations []table.Population
		for i := range n {
			populations = append(populations, columnsOf(fmt.Sprint("kind ", i), []bird{{X: 1}, {X: 2}})) // The name is quoted, so a row allocates.
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for name, text := range written(t, populations) {
			f, err := table.Load(name, strings.NewReader(text))
			require.NoError(t, err)
			r := f.NewReader()
			for _, p := range populations {
				birds, err := table.Read(r, p.Name, bird{})
				require.NoError(t, err)
				require.Len(t, birds, 2)
			}
			_, err = r.Finish()
			require.NoError(t, err)
		}
		runtime.ReadMemStats(&after)
		return float64(after.Mallocs - before.Mallocs)
	}
	assert.Less(t, allocations(2000)/allocations(500), 4.5)
}
