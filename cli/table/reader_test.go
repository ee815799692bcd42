package table_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/table"
)

func load(t *testing.T, name, text string) *table.File {
	t.Helper()
	f, err := table.Load(name, strings.NewReader(text))
	require.NoError(t, err)
	return f
}

func TestCallsOutOfTurnAreErrors(t *testing.T) {
	for _, text := range []string{"x,y\n1,2\n3,abc\n", "population,x,y\nbirds,1,abc\n", "a,b\n1,2\n", "x,y,x\n1,2,3\n"} {
		r := load(t, "in.csv", text).NewReader()
		_, failure := table.Read(r, "birds", bird{})
		require.Error(t, failure)
		_, err := r.Finish()
		require.EqualError(t, err, failure.Error())
		require.EqualError(t, r.CheckReplace(table.Frame{}), failure.Error())
	}

	f := load(t, "in.csv", "x,y\n1,2\n")
	_, err := f.NewReader().Finish()
	require.ErrorContains(t, err, "takes no table")

	r := f.NewReader()
	_, err = table.Read(r, "birds", bird{})
	require.NoError(t, err)
	_, err = r.Finish()
	require.NoError(t, err)
	_, err = table.Read(r, "bats", bird{})
	require.ErrorContains(t, err, "after Finish")

	for _, r := range []*table.Reader{nil, {}, new(table.File).NewReader()} {
		_, err = r.Finish()
		require.ErrorContains(t, err, "must come from")
		_, err = table.Read(r, "birds", bird{})
		require.ErrorContains(t, err, "must come from")
	}
}

func TestOptionsGiveColumnsToFields(t *testing.T) {
	type columns = map[string]string
	for _, c := range []struct {
		name, text string
		options    table.Options
		want       atom
		err        string
	}{
		{"in.csv", "East (m),north,up\n1,2,3\n", table.Options{Columns: columns{"east": "X", "north": "y", "up": "z"}}, atom{X: 1, Y: 2, Z: 3}, ""},
		{"in.csv", "x,y,z\n1,2,3\n", table.Options{Columns: columns{"y": "z", "z": "y"}}, atom{X: 1, Y: 3, Z: 2}, ""},
		{"in.csv", "x,y,z,new\n1,2,3,4\n", table.Options{Columns: columns{"new": "x"}}, atom{X: 4, Y: 2, Z: 3}, ""},
		{"in.csv", "x,y,z,vx\n1,2,3,fast\n", table.Options{Ignore: []string{"vx"}}, atom{X: 1, Y: 2, Z: 3}, ""},
		{"in.xyz", "1\nProperties=r:R:3:momenta:R:3\n1 2 3 4 5 6\n", table.Options{Columns: columns{"r": "pos", "momenta": "vel"}}, atom{1, 2, 3, 4, 5, 6}, ""},
		{"in.xyz", "1\nProperties=pos:R:3:momenta:R:3\n1 2 3 4 5 6\n", table.Options{Ignore: []string{"momenta"}}, atom{X: 1, Y: 2, Z: 3}, ""},
		{"in.csv", "x,y,z\n1,2,3\n", table.Options{Ignore: []string{"w"}}, atom{}, `--ignore names "w", which is none of the columns "x", "y", "z"`},
		{"in.csv", "x,y,z\n1,2,3\n", table.Options{Columns: columns{"w": "vx"}}, atom{}, `--column names "w"`},
		{"in.csv", "x,y,z,w\n1,2,3,4\n", table.Options{Columns: columns{"w": "speed"}}, atom{}, `--column gives it to "speed", which is none of the fields`},
		{"in.csv", "a,b,y,z\n1,2,3,4\n", table.Options{Columns: columns{"a": "x", "b": "x"}}, atom{}, "column 1 gives x already"},
		{"in.csv", "a,y,z\n1,2,3\n", table.Options{Columns: columns{"a": "x"}, Ignore: []string{"a"}}, atom{}, "name this column twice"},
		{"in.csv", "x $(a'b),y,z\n1,2,3\n", table.Options{Ignore: []string{"Lattice"}}, atom{}, `--ignore names "Lattice"`},
		{"in.csv", "x;a'b,y,z\n1,2,3\n", table.Options{}, atom{}, `--column 'x;a'\''b=x'`},
	} {
		f := load(t, c.name, c.text)
		f, err := f.ReadAs(f.With(c.options).Reading())
		require.NoError(t, err)
		r := f.NewReader()
		atoms, _ := table.Read(r, "atoms", atom{})
		if _, err = r.Finish(); c.err != "" {
			require.ErrorIs(t, err, table.ErrMalformed, c.text)
			require.ErrorContains(t, err, c.err)
		} else if assert.NoError(t, err, c.text) {
			assert.Equal(t, []atom{c.want}, atoms, c.text)
		}
	}
}

func TestAColumnThatCouldBeEitherOfTwoFieldsIsRefused(t *testing.T) {
	_, _, err := read("in.csv", "rAte\n1\n", struct{ Rate, RATE int }{})
	require.ErrorContains(t, err, "it could be Rate or RATE")
}

// The expected values are those of the release that stores no reading in its checkpoints and sweeps.
func TestATableWithNoStoredReadingGivesFieldsAlone(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       atom
	}{
		{"in.csv", "who,xcor,ycor,vz\n0,1,2,3\n", atom{VZ: 3}},
		{"in.csv", "id,x,y\n7,1,2\n", atom{X: 1, Y: 2}},
		{"in.csv", "x,y,z\n# a comment\r9,9,9\n1,2,3\n", atom{X: 1, Y: 2, Z: 3}},
		{"in.xyz", "1\nLattice=\"1 1 1\" Properties=pos:R:3:momenta:R:3:masses:R:1:id:I:1\n1 2 3 4 5 6 1 7\n", atom{X: 1, Y: 2, Z: 3}},
		{"in.xyz", "1\n\"Properties\"=species:S:1:vel:R:3:pos:R:3\nH 1 2 3 4 5 6\n", atom{X: 1, Y: 2, Z: 3}},
	} {
		f, err := load(t, c.name, c.text).ReadAs("")
		require.NoError(t, err)
		r := f.NewReader()
		atoms, _ := table.Read(r, "atoms", atom{})
		_, err = r.Finish()
		require.NoError(t, err, c.text)
		box, err := f.Box()
		require.NoError(t, err)
		assert.Equal(t, []atom{c.want}, atoms, c.text)
		assert.Zero(t, box)
		assert.Empty(t, r.IDs())
		assert.False(t, r.Unplaced())
		assert.Empty(t, f.Reading())
	}
	_, err := load(t, "in.csv", "x\n").ReadAs(`{"version":99}`)
	require.ErrorContains(t, err, "does not know")
}

func TestBoxes(t *testing.T) {
	sides := [3]float64{2, 3, 4}
	for comment, want := range map[string]table.Box{
		`pbc="F F F"`:                                         {},
		`Lattice="0 0 0 0 0 0 0 0 0"`:                         {},
		`"Lattice"="2.0D0 0 0 1e-16 3 0 0 0 4"`:               {Sides: sides},
		`lattice=[[2, 0, 0], [0, 3, 0], [0, 0, 4]] pbc=False`: {sides, [3]bool{true, true, true}},
		`pbc=[T, F, T] Lattice={2 0 0 0 3 0 0 0 4}`:           {sides, [3]bool{false, true, false}},
	} {
		box, err := load(t, "in.xyz", "0\n"+comment+"\n").Box()
		require.NoError(t, err, comment)
		assert.Equal(t, want, box, comment)
	}
	for comment, want := range map[string]string{
		`Lattice="2 3 4"`:                       "is not nine numbers; to read the agents without it, give --ignore Lattice",
		`Lattice="inf 0 0 0 3 0 0 0 4"`:         "finite",
		`Lattice="2 0 0 1 3 0 0 0 4"`:           "does not point along its axis",
		`Lattice="-2 0 0 0 3 0 0 0 4"`:          "does not point along its axis",
		`Lattice="2 0 0 0 3 0 0 0 4" pbc="T F"`: "three of T and F",
	} {
		_, err := load(t, "in.xyz", "0\n"+comment+"\n").Box()
		require.ErrorContains(t, err, want, comment)
	}
}
