package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// WriteCSV writes a header, and a row for each agent in order of id. With several populations the first column names
// the row's population, and the cells of fields that it lacks are empty.
func WriteCSV(to io.Writer, populations []Population) error {
	w := bufio.NewWriterSize(to, 1<<14)
	fields := allFields(populations)
	several := len(populations) > 1
	if several {
		fmt.Fprint(w, populationColumn, ",")
	}
	fmt.Fprintln(w, strings.Join(fields, ","))
	for _, p := range populations {
		err := p.writeRows(w, fields, func(line []byte, _ uint64, columns []reflect.Value, row int) []byte {
			if several {
				line = append(append(line, p.Name...), ',')
			}
			for i, column := range columns {
				if i > 0 {
					line = append(line, ',')
				}
				if column.IsValid() {
					line = scalar.Append(line, column.Index(row))
				}
			}
			return line
		})
		if err != nil {
			return err
		}
	}
	return w.Flush()
}

// writeRows writes a line for each agent in order of id. format gets a column for each of the fields, or the zero Value
// for one that the population lacks.
func (p Population) writeRows(w io.Writer, fields []string, format func(line []byte, id uint64, columns []reflect.Value, row int) []byte) error {
	var line []byte
	columns := make([]reflect.Value, len(fields))
	for block := range p.blocks(byID(p.IDs)) {
		for i, field := range fields {
			columns[i] = block.Column(field)
		}
		for row, id := range block.IDs {
			line = append(format(line[:0], id, columns, row), '\n')
			if _, err := w.Write(line); err != nil {
				return err
			}
		}
	}
	return nil
}

// Frame is what an XYZ frame says besides its agents.
type Frame struct {
	Tick     uint64
	Box      [3]float64 // The sides of the box; zero if there is none.
	Periodic bool       // Whether the box wraps around along each of its sides.
}

// species gives each population an element, since ASE accepts no other names there.
var species = [...]string{"Ar", "O", "N", "C", "S", "P", "Cl", "Fe"}

// CheckXYZ fails unless every population has a position.
func CheckXYZ(populations []Population) error {
	if len(populations) == 0 {
		return errors.New("XYZ holds positions, but the model has no agents")
	}
	for _, p := range populations {
		if Position(p.Fields)[0] == "" {
			return fmt.Errorf("XYZ holds positions, but the %s have no field x", p.Name)
		}
	}
	return nil
}

// WriteXYZ writes one frame of extended XYZ: species, position, id and the other fields of each agent, in order of id.
// What a population lacks is written as 0.
func WriteXYZ(to io.Writer, populations []Population, frame Frame) error {
	if err := CheckXYZ(populations); err != nil {
		return err
	}
	w := bufio.NewWriterSize(to, 1<<14)
	fields, count := allFields(populations), 0
	for _, p := range populations {
		position := Position(p.Fields)
		fields = slices.DeleteFunc(fields, func(field string) bool { return slices.Contains(position[:], field) })
		count += len(p.IDs)
	}
	fmt.Fprintf(w, "%d\n%s\n", count, frame.comment(populations, fields))
	for i, p := range populations {
		position := Position(p.Fields)
		err := p.writeRows(w, append(position[:], fields...), func(line []byte, id uint64, columns []reflect.Value, row int) []byte {
			line = append(line, species[i%len(species)]...)
			for _, column := range columns {
				line = appendXYZ(append(line, ' '), column, row)
			}
			line = strconv.AppendUint(append(line, ' '), id, 10)
			if len(populations) > 1 {
				line = append(append(line, ' '), p.Name...)
			}
			return line
		})
		if err != nil {
			return err
		}
	}
	return w.Flush()
}

func appendXYZ(line []byte, column reflect.Value, row int) []byte {
	if !column.IsValid() {
		return append(line, '0')
	}
	v := column.Index(row)
	if v.Kind() == reflect.Bool {
		return append(line, '0'+byte(scalar.Float(v)))
	}
	return scalar.Append(line, v)
}

// comment returns a frame's second line.
func (f Frame) comment(populations []Population, fields []string) string {
	var b strings.Builder
	if f.Box[0] > 0 && f.Box[1] > 0 {
		if f.Box[2] == 0 {
			f.Box[2] = 1 // OVITO needs a cell with some volume.
		}
		fmt.Fprintf(&b, `Lattice="%g 0 0 0 %g 0 0 0 %g" `, f.Box[0], f.Box[1], f.Box[2])
	}
	b.WriteString("Properties=species:S:1:pos:R:3")
	for _, field := range fields {
		fmt.Fprintf(&b, ":%s:%s:1", propertyName(field), propertyType(populations, field))
	}
	b.WriteString(":id:I:1")
	if len(populations) > 1 {
		b.WriteString(":" + populationColumn + ":S:1")
	}
	fmt.Fprintf(&b, " tick=%d", f.Tick)
	return b.String()
}

// propertyName respells a field so that readers take it for a plain property. It still matches the field when read.
func propertyName(field string) string {
	name := strings.NewReplacer(".", "_", "[", "_", "]", "").Replace(field)
	if slices.Contains([]string{"species", "pos", "id", "energy", "stress", "dipole", "magmom"}, name) {
		name += "_"
	}
	return name
}

func propertyType(populations []Population, field string) string {
	code := "I"
	for _, p := range populations {
		if column := p.Column(field); column.IsValid() {
			switch column.Type().Elem().Kind() {
			case reflect.Complex64, reflect.Complex128:
				return "S"
			case reflect.Float32, reflect.Float64:
				code = "R"
			}
		}
	}
	return code
}
