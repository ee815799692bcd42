package table

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// WriteCSV writes a header, and a row for each agent in order of id. The id and the frame's box are the last columns.
// With several populations the first column names the row's population, and the cells of fields that it lacks are empty.
func WriteCSV(to io.Writer, populations []Population, frame Frame) error {
	if err := checkColumns(populations); err != nil {
		return err
	}
	var header union
	places := make([][]int, len(populations))
	for i, p := range populations {
		for _, field := range p.Fields {
			places[i] = append(places[i], header.place(field))
		}
	}
	w := bufio.NewWriterSize(to, 1<<14)
	several := len(populations) > 1
	if several {
		fmt.Fprint(w, reservedTitle(populationColumn, header.names), ",")
	}
	for _, field := range header.names {
		fmt.Fprint(w, field, ",")
	}
	boxTitles, box := frame.boxCells()
	fmt.Fprintln(w, reservedTitle(idColumn, header.names)+boxTitles)
	for i, p := range populations {
		name := quoted(p.Name)
		err := p.writeRows(w, places[i], len(header.names), csvCells, func(line []byte, id uint64, columns []cellWriter, row int) []byte {
			if several {
				line = append(append(line, name...), ',')
			}
			for _, appendCell := range columns {
				if appendCell != nil {
					line = appendCell(line, row)
				}
				line = append(line, ',')
			}
			return append(strconv.AppendUint(line, id, 10), box...)
		})
		if err != nil {
			return err
		}
	}
	return w.Flush()
}

// quoted makes a population's name one cell.
func quoted(name string) string {
	if strings.ContainsAny(name, separators+"\"\r\n") {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}

// union lists names in the order in which they are first met.
type union struct {
	names  []string
	places map[string]int
}

// place returns where a name stands, and adds it if it is new.
func (u *union) place(name string) int {
	place, known := u.places[name]
	if !known {
		if u.places == nil {
			u.places = map[string]int{}
		}
		place = len(u.names)
		u.places[name], u.names = place, append(u.names, name)
	}
	return place
}

// cellWriter appends the text of one column's value in a row.
type cellWriter func(line []byte, row int) []byte

func csvCells(column reflect.Value) cellWriter {
	if values, ok := reflect.TypeAssert[[]float32](column); ok { // Most columns, which this spares reflection for each cell.
		return func(line []byte, row int) []byte { return scalar.AppendFloat(line, float64(values[row]), 32) }
	}
	return func(line []byte, row int) []byte { return scalar.Append(line, column.Index(row)) }
}

// writeRows writes a line for each agent in order of id. format gets so many columns, with the cells of each field at
// its place and nil elsewhere.
func (p Population) writeRows(
	w io.Writer, places []int, width int, cells func(column reflect.Value) cellWriter,
	format func(line []byte, id uint64, columns []cellWriter, row int) []byte,
) error {
	if len(p.IDs) == 0 {
		return nil
	}
	var line []byte
	columns := make([]cellWriter, width)
	for block := range p.blocks(byID(p.IDs)) {
		for field, place := range places {
			columns[place] = cells(block.Columns[field])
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
