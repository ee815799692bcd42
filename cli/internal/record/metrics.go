package record

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// Metrics is a CSV file with a row for each recorded tick, and a column for each metric.
type Metrics struct {
	Stream
	header string // Until it is written.
	line   []byte
}

// OpenMetrics opens the record of a run that stands at tick from. It shows earlier, unless that is nil, each row that stays.
func OpenMetrics(path string, names []string, from uint64, earlier func(tick uint64, values []float64)) (*Metrics, error) {
	m := &Metrics{header: strings.Join(append([]string{"tick"}, names...), ",") + "\n"}
	err := m.open(path, from > 0, func(r *bufio.Reader) (kept int64, err error) {
		if line, _ := r.ReadSlice('\n'); string(line) != m.header {
			return 0, fmt.Errorf("its header is %.80q, and this run's is %q", bytes.TrimSpace(line), strings.TrimSpace(m.header))
		}
		kept, m.header = int64(len(m.header)), ""
		for {
			line, err := r.ReadSlice('\n')
			if err != nil {
				return kept, err
			}
			tick, values, err := parseRow(string(line[:len(line)-1]), len(names))
			if err != nil || tick >= from {
				return kept, err
			}
			if kept += int64(len(line)); earlier != nil {
				earlier(tick, values)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func parseRow(line string, metrics int) (tick uint64, values []float64, err error) {
	cells := strings.Split(line, ",")
	tick, err = strconv.ParseUint(cells[0], 10, 64)
	for _, cell := range cells[1:] {
		v, bad := strconv.ParseFloat(cmp.Or(cell, "NaN"), 64)
		values, err = append(values, v), cmp.Or(err, bad)
	}
	if err != nil || len(values) != metrics {
		return 0, nil, fmt.Errorf("%.80q is not a row that shoal wrote", line)
	}
	return tick, values, nil
}

// Add appends a row. NaN is an empty cell.
func (m *Metrics) Add(tick uint64, values []float64) error {
	if err := m.begin(); err != nil {
		return err
	}
	m.line, m.header = strconv.AppendUint(append(m.line[:0], m.header...), tick, 10), ""
	for _, v := range values {
		m.line = scalar.AppendMetric(append(m.line, ','), v)
	}
	m.line = append(m.line, '\n')
	_, err := m.w.Write(m.line)
	return err
}
