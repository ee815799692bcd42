package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"runtime"
	"time"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/internal/scalar"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
)

// summary is what --json prints.
type summary struct {
	Model   string              `json:"model"`
	ISA     string              `json:"isa"`
	Workers int                 `json:"workers"`
	Agents  int                 `json:"agents"`
	Steps   uint64              `json:"steps"`
	Seconds float64             `json:"seconds"`
	State   string              `json:"state_sha256"`
	Metrics map[string]*float64 `json:"metrics"` // JSON has no NaN or infinity, so they are null.
}

func (c *runCommand) report(p Program, run *model.Run) error {
	timing, values := run.Timing(), run.Metrics()
	s := summary{
		c.model.Name, asm.Active().String(), cmp.Or(int(c.workers), runtime.GOMAXPROCS(0)), run.Agents(), run.Tick(),
		timing.Total.Seconds(), table.SHA256(run.Tables()), map[string]*float64{},
	}
	if c.json {
		for i, f := range c.model.Metrics {
			if s.Metrics[f.Name] = nil; !math.IsNaN(values[i]) && !math.IsInf(values[i], 0) {
				s.Metrics[f.Name] = &values[i]
			}
		}
		if c.timing {
			printTiming(p.Stderr, timing)
		}
		return json.NewEncoder(p.Stdout).Encode(s)
	}
	w := columns(p.Stdout)
	fmt.Fprintf(w, "%s: %s at tick %d; %s took %s (%s, %s)\n", s.Model, count(s.Agents, "agent"), s.Steps,
		count(int(timing.Ticks), "tick"), brief(timing.Total), s.ISA, count(s.Workers, "worker"))
	for i, f := range c.model.Metrics {
		fmt.Fprintf(w, "  %s\t%s\n", f.Name, scalar.AppendFloat(nil, values[i], 64))
	}
	fmt.Fprintf(w, "  state_sha256\t%s\n", s.State)
	err := w.Flush()
	if c.timing {
		fmt.Fprintln(p.Stdout)
		printTiming(p.Stdout, timing)
	}
	return err
}

func printTiming(to io.Writer, t layer.Timing) {
	w := columns(to)
	row := func(layer, step, path string, d time.Duration) {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%5.1f%%\n", layer, step, path,
			brief(d), brief(d/time.Duration(max(t.Ticks, 1))), 100*d.Seconds()/max(t.Total.Seconds(), 1e-9))
	}
	fmt.Fprintln(w, "layer\tstep\tpath\ttotal\tper tick\t share")
	for _, l := range t.Layers {
		row(l.Name, "", "", l.Total)
		for _, s := range l.Steps {
			row("", s.Name, s.Path, s.Total)
			if s.Sealing.Total > s.Total/100 {
				row("", "  of it, finalizing lists", "", s.Sealing.Total)
			}
		}
	}
	row("total", "", "", t.Total)
	_ = w.Flush()
}

// brief rounds a duration to three digits.
func brief(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
