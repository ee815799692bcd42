package sweep

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/shoal/shoal/internal/atomicfile"
)

// Merge writes results.csv, with a row for each run in order. Its bytes depend on the plan alone, not on who ran what
// when. A run that is missing has the error "not finished".
func (f *Folder) Merge() error {
	// Another process may have finished more runs since the last scan, and written rows that this one then replaces. They
	// are in its journal, so another scan finds them. The attempts are few because shards may be at work for hours yet.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		written := f.Status(Whole)
		if err := atomicfile.Write(f.Results(), f.writeRows); err != nil || written.Done == len(f.entries) || attempt == attempts {
			return err
		}
		if err := f.Scan(); err != nil || f.Status(Whole) == written {
			return err
		}
	}
}

func (f *Folder) writeRows(w io.Writer) error {
	journals := openJournals{paths: f.journals, files: map[int32]*os.File{}}
	defer journals.closeDownTo(0)
	old := f.readResults()
	defer old.close()

	row := appendTexts(nil, f.plan.header())
	fmt.Fprintf(w, "%s\n", row[:len(row)-1])
	unfinished := f.plan.failure(notFinished)
	var start int // Where the seed begins. The parameters before it change only with the first seed.
	for index, e := range f.entries {
		if index%f.plan.Seeds == 0 {
			labels, err := f.plan.labels(index)
			if err != nil {
				return err
			}
			row = appendTexts(row[:0], labels)
			start = len(row)
		}
		row = append(strconv.AppendUint(row[:start], f.plan.FirstSeed+uint64(index%f.plan.Seeds), 10), ',')
		var err error
		switch {
		case e.state == missing:
			row = append(row, unfinished...)
		case e.size == 0:
			row, err = old.appendCells(row, index)
		default:
			row, err = journals.appendCells(row, e)
		}
		if err != nil {
			return err
		}
		row = append(row, '\n')
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return nil
}

// appendCells reads on to a run that the last scan found in the file.
func (r *resultsReader) appendCells(row []byte, index int) ([]byte, error) {
	for {
		switch found, err := r.next(); {
		case errors.Is(err, io.EOF), found.index > index:
			return nil, errors.New("it was changed while the sweep ran; run the same command again")
		case err != nil:
			return nil, err
		case found.index == index:
			return append(row, found.cells...), nil
		}
	}
}
