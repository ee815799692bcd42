package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// Frame is what a table says besides its agents. CSV holds only the sides of the box.
type Frame struct {
	Tick     uint64
	Box      [3]float64 // The sides of the box; zero if there is none.
	Periodic bool       // Whether the box wraps around along each of its sides.

	DefaultBox bool // A run from the table would have this box anyway, so CSV leaves it out.
}

func (f Frame) hasBox() bool { return f.Box[0] > 0 && f.Box[1] > 0 }

// element gives each population a species, since ASE accepts no other names there.
func element(population int) string {
	elements := [...]string{"Ar", "O", "N", "C", "S", "P", "Cl", "Fe"}
	return elements[population%len(elements)]
}

// properties is the layout of a frame's rows: the position, and then a column for each other field of any population.
type properties struct {
	union
	types  []byte  // The letter of each one's type.
	fields [][]int // For each field of each population, its column, counted from x.
}

func layOut(populations []Population) (*properties, error) {
	if len(populations) == 0 {
		return nil, errors.New("XYZ holds positions, but the model has no agents")
	}
	if err := checkColumns(populations); err != nil {
		return nil, err
	}
	all := &properties{fields: make([][]int, len(populations))}
	for i, p := range populations {
		position := Position(p.Fields)
		if position[0] == "" {
			return nil, fmt.Errorf("XYZ holds positions, but the %s have no field x", p.Name)
		}
		for field, name := range propertyNames(p.Fields) {
			place := slices.Index(position[:], p.Fields[field])
			if place < 0 {
				place = len(axes) + all.add(name, p.Columns[field].Type().Elem().Kind())
			}
			all.fields[i] = append(all.fields[i], place)
		}
	}
	const others = 6 // The species, the position, the id and the population.
	if len(all.names) > MaxColumns-others {
		return nil, fmt.Errorf("the agents have %d fields, and an XYZ row that can be read has at most %d columns: write CSV", len(all.names), MaxColumns)
	}
	return all, nil
}

// add returns the place of a property, and widens its type to hold a field of that kind.
func (p *properties) add(name string, kind reflect.Kind) int {
	place := p.place(name)
	if place == len(p.types) {
		p.types = append(p.types, 'I')
	}
	switch kind {
	case reflect.Complex64, reflect.Complex128:
		p.types[place] = 'S'
	case reflect.Float32, reflect.Float64:
		p.types[place] = max(p.types[place], 'R') // I, R and S are in order of width.
	}
	return place
}

// CheckXYZ fails unless [WriteXYZ] can write the populations: each needs a position.
func CheckXYZ(populations []Population) error {
	_, err := layOut(populations)
	return err
}

// WriteXYZ writes one frame of extended XYZ: species, position, the other fields and the id of each agent, in order of id.
// What a population lacks is written as 0.
func WriteXYZ(to io.Writer, populations []Population, frame Frame) error {
	all, err := layOut(populations)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(to, 1<<14)
	count, several := 0, len(populations) > 1
	for _, p := range populations {
		count += len(p.IDs)
	}
	fmt.Fprintln(w, count)
	frame.writeComment(w, all, several)
	for i, p := range populations {
		species, name := element(i), quoted(p.Name)
		err := p.writeRows(w, all.fields[i], len(axes)+len(all.names), xyzCells, func(line []byte, id uint64, columns []cellWriter, row int) []byte {
			line = append(line, species...)
			for _, appendCell := range columns {
				if line = append(line, ' '); appendCell != nil {
					line = appendCell(line, row)
				} else {
					line = append(line, '0')
				}
			}
			line = strconv.AppendUint(append(line, ' '), id, 10)
			if several {
				line = append(append(line, ' '), name...)
			}
			return line
		})
		if err != nil {
			return err
		}
	}
	return w.Flush()
}

func xyzCells(column reflect.Value) cellWriter {
	if column.Type().Elem().Kind() != reflect.Bool {
		return csvCells(column)
	}
	return func(line []byte, row int) []byte { return append(line, '0'+byte(scalar.Float(column.Index(row)))) }
}

// writeComment writes a frame's second line.
func (f Frame) writeComment(w io.Writer, all *properties, severalPopulations bool) {
	wraps := [3]rune{'F', 'F', 'F'}
	if f.hasBox() {
		for axis, side := range f.Box {
			if f.Periodic && side > 0 {
				wraps[axis] = 'T'
			}
		}
		if f.Box[2] == 0 {
			f.Box[2] = 1 // OVITO needs a cell with some volume.
		}
		fmt.Fprintf(w, `Lattice="%g 0 0 0 %g 0 0 0 %g" `, f.Box[0], f.Box[1], f.Box[2])
	}
	fmt.Fprint(w, "Properties=species:S:1:pos:R:3")
	for i, name := range all.names {
		fmt.Fprintf(w, ":%s:%c:1", name, all.types[i])
	}
	fmt.Fprintf(w, ":%s:I:1", idColumn)
	if severalPopulations {
		fmt.Fprintf(w, ":%s:S:1", reservedTitle(populationColumn, all.names))
	}
	fmt.Fprintf(w, " pbc=\"%c %c %c\" tick=%d\n", wraps[0], wraps[1], wraps[2], f.Tick)
}
