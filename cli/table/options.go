package table

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Options say how to take a table's columns. The zero value matches each to the field of its name.
type Options struct {
	// Columns maps a column's title to the field that it gives, as --column does.
	Columns map[string]string `json:"columns,omitempty"`
	// Ignore lists the columns to pass over, as --ignore does. It may also name an XYZ frame's Lattice and pbc.
	Ignore []string `json:"ignore,omitempty"`
}

// Flags spells the options as arguments of the command line.
func (o Options) Flags() []string {
	var flags []string
	for _, column := range slices.Sorted(maps.Keys(o.Columns)) {
		flags = append(flags, "--column="+column+"="+o.Columns[column])
	}
	for _, column := range o.Ignore {
		flags = append(flags, "--ignore="+column)
	}
	return flags
}

func (o Options) clone() Options {
	return Options{maps.Clone(o.Columns), slices.Compact(slices.Sorted(slices.Values(o.Ignore)))}
}

// The versions of the rules by which a table is read. A checkpoint or a sweep holds the version that it started under,
// since other rules could make another run of the same text.
const (
	// fieldsOnly takes the columns that name fields, and nothing else: no ids, box or momenta. It places no agents.
	fieldsOnly = 1
	current    = 2
)

// reading is all that decides, with its text, what a table says.
type reading struct {
	Version int `json:"version"`
	Options
}

func (f *File) fieldsOnly() bool { return f.reading.Version == fieldsOnly }

// With returns the same table, to be read with those options.
func (f *File) With(o Options) *File { return newFile(f.name, f.text, reading{current, o.clone()}) }

// Options returns the options that the table is read with.
func (f *File) Options() Options { return f.reading.clone() }

// Reading says how the table is read, as one line to store beside its text. Equal options give equal lines.
func (f *File) Reading() string {
	if f.fieldsOnly() {
		return ""
	}
	line, _ := json.Marshal(f.reading) // Strings and numbers cannot fail.
	return string(line)
}

// ReadAs returns the same table, to be read as it was when [File.Reading] returned that line. The empty line stands for
// a checkpoint or a sweep that stores none: its table gives fields alone, and overrides no parameter.
func (f *File) ReadAs(line string) (*File, error) {
	stored := reading{Version: fieldsOnly}
	if line != "" {
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&stored); err != nil || stored.Version != current {
			return nil, fmt.Errorf("%s was read as %.200q, which this version of shoal does not know: use the version that started the run", f.name, line)
		}
	}
	return newFile(f.name, f.text, stored), nil
}
