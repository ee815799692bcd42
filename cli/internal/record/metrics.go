package record

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/model"
)

// Metrics is the format of a CSV file with a row for each recorded tick, and a column for each metric.
type Metrics struct {
	Names []string
	// Measure returns the run's tick, and a value for each of the names.
	Measure func() (tick uint64, values []model.Value)

	line []byte
}

func (m *Metrics) header() string {
	var header strings.Builder
	_ = csv.NewWriter(&header).WriteAll([][]string{append([]string{"tick"}, m.Names...)}) // A builder cannot fail.
	return header.String()
}

func (m *Metrics) entry(w io.Writer) error {
	tick, values := m.Measure()
	m.line = strconv.AppendUint(m.line[:0], tick, 10)
	for _, v := range values {
		m.line = v.AppendCell(append(m.line, ','))
	}
	m.line = append(m.line, '\n')
	_, err := w.Write(m.line)
	return err
}

func (m *Metrics) skip(r *bufio.Reader) (size int64, tick uint64, err error) {
	line, err := r.ReadSlice('\n')
	if err == nil {
		tick, _, err = m.parse(line)
	}
	return int64(len(line)), tick, err
}

// Replay calls show with each row that s, which has this format, keeps from before a resume. An empty cell is NaN.
func (m *Metrics) Replay(s *Stream, show func(tick uint64, values []float64)) error {
	start := int64(len(m.header()))
	r := bufio.NewReader(io.NewSectionReader(s.file, start, s.written.Size-start))
	for {
		line, err := r.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		tick, values, err := m.parse(line)
		if err != nil {
			return err
		}
		show(tick, values)
	}
}

func (m *Metrics) parse(line []byte) (tick uint64, values []float64, err error) {
	row := string(line[:len(line)-1])
	cells := strings.Split(row, ",")
	tick, err = strconv.ParseUint(cells[0], 10, 64)
	for _, cell := range cells[1:] {
		v, bad := strconv.ParseFloat(cmp.Or(cell, "NaN"), 64)
		values, err = append(values, v), cmp.Or(err, bad)
	}
	if err != nil || len(values) != len(m.Names) {
		return 0, nil, fmt.Errorf("%.80q is not a row that shoal wrote", row)
	}
	return tick, values, nil
}
