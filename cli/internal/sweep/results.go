package sweep

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// scanResults notes the runs that results.csv has and the journals lack.
func (f *Folder) scanResults() error {
	lacking := f.Status(Whole).Missing
	rows := f.readResults()
	defer rows.close()
	for {
		r, err := rows.next()
		switch {
		case err == nil:
			f.entries[r.index].update(entry{state: r.state()})
		case errors.Is(err, io.EOF), errors.Is(err, errEdited) && lacking == 0:
			return nil
		case errors.Is(err, errEdited):
			return fmt.Errorf("%s %w. It may be the only record of some runs, so it is left alone: move it away, and the same command makes the %d that %s/ lacks",
				f.Results(), err, lacking, journalDir)
		default:
			return err
		}
	}
}

var errEdited = errors.New("is not as this sweep wrote it")

// resultsReader reads back the finished rows of results.csv, in order. Rows may have been deleted from the file.
type resultsReader struct {
	plan   *Plan
	runs   int
	file   *os.File
	rows   *csv.Reader
	err    error    // What next returns from now on.
	index  int      // The first run that the next row may be.
	labels []string // Of that run, or nil.
	cells  []byte
}

func (f *Folder) readResults() *resultsReader {
	r := &resultsReader{plan: &f.plan, runs: len(f.entries)}
	if info, err := os.Stat(f.Results()); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		r.err = io.EOF
	} else if r.file, r.err = os.Open(f.Results()); r.err == nil {
		r.rows = csv.NewReader(transform.NewReader(r.file, unicode.BOMOverride(transform.Nop)))
		r.rows.ReuseRecord = true
		if header := r.read(); r.err == nil && !slices.Equal(header, f.plan.header()) {
			r.err = fmt.Errorf("%w: it has other columns", errEdited)
		}
	}
	return r
}

func (r *resultsReader) close() { _ = r.file.Close() } // Only read, if it is open at all.

func (r *resultsReader) read() (row []string) {
	row, r.err = r.rows.Read()
	if _, malformed := errors.AsType[*csv.ParseError](r.err); malformed {
		r.err = fmt.Errorf("%w: %w", errEdited, r.err)
	}
	return row
}

// next returns a finished run, whose cells are valid until the next call, or io.EOF.
func (r *resultsReader) next() (result, error) {
	for r.err == nil {
		row := r.read()
		if r.err != nil {
			break
		}
		params := len(r.plan.Params.Fields())
		numbers, reason := row[params+1:len(row)-1], row[len(row)-1]
		if numbers[0] == "" && reason == notFinished {
			continue
		}
		index, found := r.place(row[:params], row[params])
		if !found || !isOutcome(numbers, reason) {
			line, _ := r.rows.FieldPos(0)
			r.err = fmt.Errorf("%w: line %d is changed or out of order", errEdited, line)
			break
		}
		r.cells = appendQuoted(appendTexts(r.cells[:0], numbers), reason)
		return result{index, numbers[0] == "", r.cells}, nil
	}
	return result{}, r.err
}

// place finds the run that a row belongs to, among those that follow the last row's.
func (r *resultsReader) place(labels []string, seedText string) (index int, found bool) {
	seed, err := strconv.ParseUint(seedText, 10, 64)
	seeds, offset := r.plan.Seeds, seed-r.plan.FirstSeed
	if err != nil || offset >= uint64(seeds) {
		return 0, false
	}
	for first := r.index - r.index%seeds; first < r.runs; first, r.labels = first+seeds, nil {
		if r.labels == nil {
			if r.labels, err = r.plan.labels(first); err != nil {
				return 0, false
			}
		}
		if index = first + int(offset); index >= r.index && slices.EqualFunc(labels, r.labels, sameCell) {
			if r.index = index + 1; r.index%seeds == 0 {
				r.labels = nil
			}
			return index, true
		}
	}
	return 0, false
}

// sameCell allows for the reader of CSV, which drops a CR before an LF.
func sameCell(read, written string) bool { return read == strings.ReplaceAll(written, "\r\n", "\n") }

// isOutcome reports whether a row ends as a run's does: with steps and metrics, or else with an error alone.
func isOutcome(numbers []string, reason string) bool {
	return (numbers[0] == "" || reason == "") && !slices.ContainsFunc(numbers, func(number string) bool {
		_, err := strconv.ParseFloat(number, 64)
		return number != "" && (err != nil || numbers[0] == "")
	})
}
