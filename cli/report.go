package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
)

// summary is what --json prints.
type summary struct {
	Model   string                 `json:"model"`
	ISA     string                 `json:"isa"`
	Workers int                    `json:"workers"`
	Agents  int                    `json:"agents"`
	Steps   uint64                 `json:"steps"`
	Seconds float64                `json:"seconds"`
	State   string                 `json:"state_sha256"`
	Metrics map[string]model.Value `json:"metrics"`
}

func (c *runCommand) report(p Program, run *model.Run) error {
	timing, values := run.Timing(), run.Measure()
	s := summary{
		c.model.Name, pathsRun(timing), cmp.Or(int(c.workers), runtime.GOMAXPROCS(0)), run.Agents(), run.Tick(),
		timing.Total.Seconds(), table.SHA256(run.Tables()), map[string]model.Value{},
	}
	if c.json {
		for i, f := range c.model.Metrics {
			s.Metrics[f.Name] = values[i]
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
		fmt.Fprintf(w, "  %s\t%s\n", f.Name, values[i])
	}
	fmt.Fprintf(w, "  state_sha256\t%s\n", s.State)
	err := w.Flush()
	if c.timing {
		fmt.Fprintln(p.Stdout)
		printTiming(p.Stdout, timing)
	}
	return err
}

// pathsRun names the code that works on the agents: the instruction set of the compiled rules, "go" for all that is not
// compiled, or both, as in "avx2+go". Sorts and model steps are always Go, so they count only if there is nothing else.
func pathsRun(t layer.Timing) string {
	const plain = "go"
	var paths []string
	anyPlain := false
	for _, l := range t.Layers {
		for _, s := range l.Steps {
			switch {
			case s.Kind == "model" || s.Kind == "sort":
			case s.Path == plain:
				anyPlain = true
			case !slices.Contains(paths, s.Path):
				paths = append(paths, s.Path)
			}
		}
	}
	if anyPlain || len(paths) == 0 {
		paths = append(paths, plain)
	}
	return strings.Join(paths, "+")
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
			if s.Finalizing.Total > s.Total/100 {
				row("", "  of it, finalizing lists", "", s.Finalizing.Total)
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
