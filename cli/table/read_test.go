package table_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/shoal/shoal/cli/table"
)

type bird struct {
	X, Y  float32
	Speed float64
	Age   int8
	Tame  bool
}

func read[A any](name, text string, blank A) (rows []A, notes []string, err error) {
	f, err := table.Load(name, strings.NewReader(text))
	if err != nil {
		return nil, nil, err
	}
	r := f.NewReader()
	if rows, err = table.Read(r, "birds", blank); err != nil {
		return nil, nil, err
	}
	notes, err = r.Finish()
	return rows, notes, err
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "x,y,age\n1.5,-2,3\n0.25,4,5\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean":              clean,
		"no last newline":    strings.TrimSpace(clean),
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"CR, and LF last":    strings.Replace(clean, "\n", "\r", 2),
		"CR, and CRLF last":  strings.Replace(clean, "\n", "\r", 2) + "\r\n",
		"mixed line ends":    "x,y,age\r\n1.5,-2,3\r0.25,4,5\n",
		"CR CR LF":           strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"column after CR":    "x,y\r,age\n1.5,-2\r,3\n0.25,4\r,5\n",
		"Fortran":            "x y age\n1.5D0 -2.d0 3\n.25D+00 40D-1 5D0\n",
		"write.csv twice":    "\"\",\"X\",\"x\",\"y\",\"age\"\n\"1\",1,1.5,-2,3\n\"2\",2,0.25,4,5\n",
		"write.table":        "\"x\" \"y\" \"age\"\n\"7\" 1.5 -2 3\n\"3\" 0.25 4 5\n",
		"write.table, text":  "\"home town\" \"x\" \"y\" \"age\"\n\"1\" \"New York\" 1.5 -2 3\n\"2\" \"5\\\" a\" 0.25 4 5\n",
		"write.table, tabs":  "x\ty\tage\n1\t1.5\t-2\t3\n2\t0.25\t4\t5\n",
		"write.table, names": "x,y,age\nann,1.5,-2,3\nbob,0.25,4,5\n",
		"BOM":                "\ufeff" + clean,
		"UTF-16":             utf16,
		"semicolons":         strings.ReplaceAll(clean, ",", ";"),
		"decimal commas":     "x;y;age\n1,500;-2;3\n0,250;4;5\n",
		"quoted commas":      "x,y,age\n\"1,5\",-2,3\n\"0,25\",4,5\n",
		"tabs":               strings.ReplaceAll(clean, ",", "\t"),
		"pipes":              strings.ReplaceAll(clean, ",", "|"),
		"numpy":              "# x y age\n1.5e+00  -2.0e+00 3.0e+00\n2.5e-01 4.0e+00 5.0e+00\n",
		"padded":             " X , Y ,AGE \n 1.5 , -2 , 3\n0.25,+4,5 \n",
		"quoted":             "\"x\",\"y\",\"age\"\n\"1.5\", \"-2\",\"3\"\n\"0.25\",\"4\",\"5\"\n",
		"reordered":          "age,y,x\n3,-2,1.5\n5,4,0.25\n",
		"title":              "Birds: x, y and more\n2026 survey\n\n" + clean,
		"sep line":           "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"empty rows":         "\n,,\nx,y,age\n\n1.5,-2,3\n,,\n0.25,4,5\n\n,,\n",
		"comments":           "# made by hand\nx,y,age\n1.5,-2,3\n# one, two\n0.25,4,5\n#end\n",
		"empty columns":      ",x,y,age,,\n,1.5,-2,3,,\n,0.25,4,5,\n",
		"pandas index":       ",x,y,age\n0,1.5,-2.0,3.0\n1,0.25,4.0,5.0\n",
		"units":              "x (m),y [m],age\n1.5,−2,3\n0.25,4,5\n",
		"notes":              "x,comment,y,age\n1.5,\"two\nlines\",-2,3\n0.25,5\" nail,4,5\n",
	} {
		rows, _, err := read("in.csv", text, bird{Speed: 7})
		if assert.NoError(t, err, name) {
			assert.Equal(t, []bird{{1.5, -2, 7, 3, false}, {0.25, 4, 7, 5, false}}, rows, name)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"x,y\n1,2\n3,abc\n":                     `in.csv: line 3, column 2 (y): "abc" is not a number`,
		"title\n\nx,y\n1,NaN\n":                 "line 4, column 2 (y): the position is NaN",
		"x,y\n-inf,1\n":                         "line 2, column 1 (x): the position is -Inf",
		"x,y\n1e39,1\n":                         `"1e39" is out of range for float32`,
		"x,y\n1\n":                              "line 2, column 2 (y): the value is missing",
		"x,y\n1,\n":                             "line 2, column 2 (y): the value is missing",
		"x,y\n1,5,2,5\n":                        `line 2, column 3: "2" lies past the header's 2 columns`,
		"x,age\n1,2.5\n":                        `"2.5" is not a whole number`,
		"x,age\n1,128\n":                        "out of range for int8",
		"x,tame\n1,maybe\n":                     "not true or false",
		"x,y\n#N/A,1\n":                         `"#N/A" is not a number`,
		"x\n#DIV/0!\n":                          "is not a number",
		"x,y\n1_000,1\n":                        "is not a number",
		"x,y,x (m)\n1,2,3\n":                    "line 1, column 3 (x (m)): column 1 gives x already",
		"x,y\n1,5,2\n":                          "lies past the header's 2 columns: give each column a title",
		"x,y\n3,5,2\n4,5,2\n":                   "lies past the header",
		"name,x,y\nann,1,2,3\nbob,1,2,3\n":      "lies past the header",
		"x,y\n\"1\",\"5\",\"2\"\n":              "lies past the header",
		"x,y\n1d,2\n":                           "is not a number",
		"x,y,id\n1,2,7\n1,2,3\n1,2,7\n":         "two of the birds have the id 7: give each its own, or number them afresh with --ignore id",
		"x,y,id\n1,2,7\n1,2,\n":                 "line 3, column 3 (id): the id is missing",
		"x,age\n1,2\n":                          "no column gives y",
		"x,y,sped\n1,2,3\n":                     `did you mean "speed"?`,
		"x,y\n\"1,234\",2\n":                    `line 2, column 1 (x): the mark in "1,234" may be for decimals or thousands`,
		"x;y\n1;1.500\n":                        "decimals or thousands",
		"x;y\n1,5;1.234\n":                      "one decimal mark",
		"x,y\n\"1,234.5\",2\n":                  "thousands separators",
		"x,y,n\n1,2,\"a\nb\"\n3,no,c\n":         "line 4, column 2",
		"x,y,n\n1,2,\"open\n3,4,c\n":            "line 2: column 3",
		"n,x\na,1\nn,x,y\nb,2,3\n":              "line 3, column 3",
		"1,2\n3,4\n":                            "no header names any of the fields x, y, speed, age, tame",
		"":                                      "is empty",
		"PK\x03\x04\x00\x00":                    "not UTF-8 text",
		"population,x,y\nbirds,1,1\nbats,2,2\n": `line 3, column 1 (population): "bats" is none of the populations birds`,
	} {
		_, _, err := read("in.csv", text, bird{})
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

func TestIgnoredColumnsAreNoted(t *testing.T) {
	rows, notes, err := read("in.csv", "id,x,y,z,ring colour\n7,1,2,3,red\n", bird{})
	require.NoError(t, err)
	assert.Equal(t, []bird{{X: 1, Y: 2}}, rows)
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], `model: "z", "ring colour"`)
}

func TestNestedFields(t *testing.T) {
	type nested struct {
		Pos    struct{ X, Y float32 }
		Memory [2]uint64
	}
	rows, _, err := read("in.csv", "x,POS_Y,memory[1]\n1,2,18446744073709551615\n", nested{})
	require.NoError(t, err)
	assert.Equal(t, []nested{{struct{ X, Y float32 }{1, 2}, [2]uint64{0, math.MaxUint64}}}, rows)
}

type atom struct{ X, Y, Z, VX, VY, VZ float32 }

func TestXYZ(t *testing.T) {
	for text, want := range map[string][]atom{
		"2\n\nAr 1 2 3\nAr 4 5 6\n":                  {{X: 1, Y: 2, Z: 3}, {X: 4, Y: 5, Z: 6}},
		" 1 \r\ncell: 8 8 8\r\nH\t1 2 3 0.5\r\n\r\n": {{X: 1, Y: 2, Z: 3}},
		"1\nfirst\nH 1 2 3\n\n1\nlast\n18 4 5 6\n":   {{X: 4, Y: 5, Z: 6}},
		"0\n\n":          nil,
		"1\r\rH 1 2 3\n": {{X: 1, Y: 2, Z: 3}},
		"1\nProperties=species:S:1:pos:R:3:Z:I:1\nAr 1 2 3 18\n":                              {{X: 1, Y: 2, Z: 3}},
		"1\nProperties=Z:I:1:pos:R:3\n18 1.0D0 0.2d1 30D-1\n":                                 {{X: 1, Y: 2, Z: 3}},
		"1\n\"my key\"=\"Properties=no\" \"Properties\" = \"vel:R:3:pos:R:3\"\n1 2 3 4 5 6\n": {{4, 5, 6, 1, 2, 3}},
		"1\nAnn's run= Properties=name:S:1:pos:R:3\n\"a b\" 4 5 6\n":                          {{X: 4, Y: 5, Z: 6}},
		"1\nProperties=species:S:1:pos:R:3:momenta:R:3:masses:R:1\nAr 1 2 3 2 -4 6 4\n":       {{1, 2, 3, 0.5, -1, 1.5}},
		"1\npbc=\"T T T\" Properties=species:S:1:velo:R:3:pos:R:3\nH 1 2 3 4 5 6\n":           {{4, 5, 6, 1, 2, 3}},
	} {
		rows, _, err := read("IN.XYZ", text, atom{})
		if assert.NoError(t, err, "%q", text) {
			assert.Equal(t, want, rows, "%q", text)
		}
	}
	for text, want := range map[string]string{
		"999999999999999\n\nH 1 2 3\n":                                           "line 1: the frame claims 999999999999999 atoms, but the file ends after 1",
		"1\n\nH 1 2 3\nH 4 5 6\n":                                                "line 4:",
		"1\n\nH 1 nan 3\n":                                                       "line 3, column 3 (y): the position is NaN",
		"1\nProperties=pos:R:3:momenta:R:3\n1 2 3 4 5 6\n":                       "no velocities without masses",
		"1\nProperties=pos:R:3:momenta:R:3:masses:R:1\n1 2 3 4 5 6 0\n":          "column 7 (masses): the mass is 0",
		"1\nProperties=pos:R:3:momenta:R:3:masses:R:1:vx:R:1\n1 2 3 4 5 6 1 9\n": `both "vx" and "momenta" give the velocity`,
		"1\n\nH 1 2\n":                                   "line 3, column 4 (z): the value is missing",
		"1\nProperties=pos:R:999999999\n1 2 3\n":         "line 2: property \"pos\" has width",
		"1\nProperties=species:S:1:mass:R:1\nH 1\n":      "have no pos",
		"1\nProperties=species:S:1:pos:R:3\nH 1 2 3 4\n": "past the header",
	} {
		_, _, err := read("in.xyz", text, atom{})
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.csv")
	require.NoError(t, os.WriteFile(path, nil, 0o666))
	require.NoError(t, os.Truncate(path, table.MaxBytes+1))
	_, err := table.Open(path)
	require.ErrorContains(t, err, "smaller than 2 GiB")
}
