package sweep

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/atomicfile"
)

// Merge writes results.csv, with a row for each run in order. Its bytes depend on the plan alone, not on who ran what
// when. A run that is missing has the error "not finished".
func (f *Folder) Merge() error {
	journals := openJournals{paths: f.journals, files: map[int32]*os.File{}}
	defer journals.closeDownTo(0)
	return atomicfile.Write(f.Results(), func(w io.Writer) error {
		fmt.Fprintln(w, strings.Join(f.plan.header(), ","))
		var row []byte
		var start int // Where the seed begins. The parameters before it change only with the first seed.
		for index, e := range f.entries {
			if index%f.plan.Seeds == 0 {
				params, _, err := f.plan.run(index)
				if err != nil {
					return err
				}
				row = row[:0]
				for i := range params.Fields() {
					row = append(appendText(row, params.Text(i)), ',')
				}
				start = len(row)
			}
			row = append(strconv.AppendUint(row[:start], f.plan.FirstSeed+uint64(index%f.plan.Seeds), 10), ',')
			var err error
			if e.size == 0 {
				row = append(row, f.plan.failure("not finished")...)
			} else if row, err = journals.appendCells(row, e); err != nil {
				return err
			}
			row = append(row, '\n')
			if _, err := w.Write(row); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Plan) header() []string {
	outcome := slices.Concat([]string{"seed", "steps"}, model.Names(p.Model.Metrics), []string{"error"})
	params := model.Names(p.Params.Fields())
	for i, name := range params {
		if slices.Contains(outcome, name) {
			params[i] = "param_" + name
		}
	}
	return append(params, outcome...)
}

// appendText appends a CSV cell. Text that a spreadsheet would run as a formula gets an apostrophe first.
func appendText(row []byte, text string) []byte {
	if _, err := strconv.ParseFloat(text, 64); err != nil && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		text = "'" + text
	}
	if strings.ContainsAny(text, "\",;\t\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(row, text...)
}

// openJournals keeps a bounded number of journals open.
type openJournals struct {
	paths []string
	files map[int32]*os.File
}

func (o *openJournals) appendCells(row []byte, e entry) (_ []byte, err error) {
	file := o.files[e.journal]
	if file == nil {
		o.closeDownTo(500)
		if file, err = os.Open(o.paths[e.journal]); err != nil {
			return nil, err
		}
		o.files[e.journal] = file
	}
	start := len(row)
	row = append(row, make([]byte, e.size)...)
	_, err = file.ReadAt(row[start:], e.offset)
	return row, err
}

func (o *openJournals) closeDownTo(n int) {
	for journal, file := range o.files {
		if len(o.files) <= n {
			return
		}
		_ = file.Close() // Only read.
		delete(o.files, journal)
	}
}
