package sweep

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/shoal/shoal/cli/model"
)

// manifest is sweep.json: all that the results depend on, but for the program.
type manifest struct {
	Format    int               `json:"format"`
	Model     string            `json:"model"`
	Fixed     map[string]string `json:"parameters"`
	Axes      []Axis            `json:"vary"`
	FirstSeed uint64            `json:"first_seed"`
	Seeds     int               `json:"seeds"`
	Steps     uint64            `json:"steps"`
	Table     string            `json:"table_sha256"`
	Reading   string            `json:"table_reading,omitempty"`
	FromTable map[string]string `json:"table_parameters,omitempty"`
	Unused    []string          `json:"table_unused,omitempty"`
	Files     map[string]string `json:"files_sha256,omitempty"`
	Metrics   []string          `json:"metrics"`
}

// The formats of a folder. In the first, no file names a program or says how the table is read. Its versions of shoal
// refuse the second, to which they would add rows unnoticed.
const (
	firstFormat   = 1
	currentFormat = 2
)

func (p *Plan) manifest() manifest {
	m := manifest{
		Format: currentFormat, Model: p.Model.Name, Fixed: p.fixed(p.Params), FirstSeed: p.FirstSeed,
		Seeds: p.Seeds, Steps: p.Steps, FromTable: p.fromTable, Unused: p.unused, Metrics: model.Names(p.Model.Metrics),
	}
	for name, value := range m.Fixed {
		m.Fixed[name] = storable(value)
	}
	for _, axis := range p.Axes {
		stored := Axis{Name: axis.Name}
		for _, value := range axis.Values {
			stored.Values = append(stored.Values, storable(value))
		}
		m.Axes = append(m.Axes, stored)
	}
	if p.Table != nil {
		m.Table, m.Reading = p.Table.SHA256(), p.Table.Reading()
	}
	return m
}

// storable escapes text that JSON would change, such as a file's name in Latin-1.
func storable(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strconv.Quote(text)
}

func readManifest(dir string) (m manifest, err error) {
	text, err := readClaimed(filepath.Join(dir, manifestFile))
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(text, &m); err != nil {
		return m, fmt.Errorf("%s belongs to something else: %s: %w", dir, manifestFile, err)
	}
	if m.Format != firstFormat && m.Format != currentFormat {
		return m, fmt.Errorf("%s has format %d, which this version of shoal does not know: use the version that began it, or choose another folder", dir, m.Format)
	}
	return m, nil
}

func (m manifest) text() []byte {
	text, _ := json.MarshalIndent(m, "", "  ") // Strings and integers cannot fail.
	return text
}

// salt starts the checksum of each line in a journal, so that no other sweep's line passes.
func (m manifest) salt() uint32 { return crc32.ChecksumIEEE(m.text()) }

// differs describes the first difference between two sweeps, or returns "".
func (m manifest) differs(ours manifest) string {
	parts := [][3]string{
		{"model", m.Model, ours.Model},
		{"grid", fmt.Sprintf("%q", m.Axes), fmt.Sprintf("%q", ours.Axes)},
		{"list of parameters", fmt.Sprint(slices.Sorted(maps.Keys(m.Fixed))), fmt.Sprint(slices.Sorted(maps.Keys(ours.Fixed)))},
		{"first seed", fmt.Sprint(m.FirstSeed), fmt.Sprint(ours.FirstSeed)},
		{"number of seeds", fmt.Sprint(m.Seeds), fmt.Sprint(ours.Seeds)},
		{"number of steps", fmt.Sprint(m.Steps), fmt.Sprint(ours.Steps)},
		{"table's SHA-256", fmt.Sprintf("%q", m.Table), fmt.Sprintf("%q", ours.Table)},
		{"way of reading the table (--column, --ignore)", cmp.Or(m.Reading, "the default"), cmp.Or(ours.Reading, "the default")},
		{"list of metrics", fmt.Sprint(m.Metrics), fmt.Sprint(ours.Metrics)},
	}
	for _, name := range slices.Sorted(maps.Keys(ours.Fixed)) {
		parts = append(parts, [3]string{"parameter " + name, strconv.Quote(m.Fixed[name]), strconv.Quote(ours.Fixed[name])})
	}
	for _, part := range parts {
		if part[1] != part[2] {
			return fmt.Sprintf("its %s is %.300s, not %.300s", part[0], part[1], part[2])
		}
	}
	return ""
}
