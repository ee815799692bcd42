package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"text/tabwriter"

	"github.com/klauspost/cpuid/v2"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/internal/program"
	"github.com/shoal/shoal/cli/model"
)

// columns returns a writer that aligns cells at tabs, once it is flushed.
func columns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func (p Program) help(ctx context.Context, args []string) error {
	switch {
	case len(args) == 0:
		p.printOverview(p.Stdout)
		return nil
	case args[0] == "run" || args[0] == "sweep":
		return p.dispatch(ctx, append(args[:len(args):len(args)], "--help"))
	}
	m, err := p.model(args)
	if err == nil {
		printModel(p.Stdout, m)
	}
	return err
}

func (p Program) printOverview(to io.Writer) {
	w := columns(to)
	fmt.Fprintf(w, `Usage:
  %[1]s run MODEL [flags]	run a model once
  %[1]s sweep MODEL --seeds N --out DIR [flags]	run it over seeds and a grid of parameters
  %[1]s info	show the version, the CPU and the instruction set
  %[1]s help run | sweep | MODEL	show a command's flags, or a model's parameters and metrics

`, p.Name)
	_ = w.Flush()
	p.printModels(to)
}

func (p Program) printModels(to io.Writer) {
	w := columns(to)
	fmt.Fprintln(w, "Models, and the defaults of their parameters:")
	for _, m := range p.Models {
		fmt.Fprintf(w, "  %s\t%s\n", m.Name, m.Summary)
		line := ""
		for i, f := range m.Defaults.Fields() {
			if line += " " + f.Name + "=" + m.Defaults.Text(i); len(line) > 70 || i == len(m.Defaults.Fields())-1 {
				fmt.Fprintf(w, "\t %s\n", line)
				line = ""
			}
		}
	}
	_ = w.Flush()
}

func printModel(to io.Writer, m *model.Model) {
	w := columns(to)
	fmt.Fprintf(w, "%s: %s\n\nIt runs for %d ticks by default.\n\nParameters, for --set and --vary:\n", m.Name, m.Summary, m.Steps)
	for i, f := range m.Defaults.Fields() {
		help := f.Help
		if limits := strings.Trim(f.Range()+"; "+f.WithTable(), "; "); limits != "" {
			help = strings.TrimSpace(help + " (" + limits + ")")
		}
		fmt.Fprintf(w, "  %s=%s\t%s\n", f.Name, m.Defaults.Text(i), help)
	}
	fmt.Fprint(w, "\nMetrics:\n")
	for _, f := range m.Metrics {
		fmt.Fprintf(w, "  %s\t%s\n", f.Name, f.Help)
	}
	_ = w.Flush()
}

func (p Program) info() error {
	w := columns(p.Stdout)
	fmt.Fprintf(w, "version\t%s\n", version())
	if id, err := program.ID(); err == nil {
		fmt.Fprintf(w, "program\t%s\n", id)
	} else {
		fmt.Fprintf(w, "program\tunknown: %v\n", err)
	}
	fmt.Fprintf(w, "go\t%s %s/%s\n", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	fmt.Fprintf(w, "cpu\t%s\n", cmp.Or(cpuid.CPU.BrandName, "unknown"))
	fmt.Fprintf(w, "workers\t%d\n", runtime.GOMAXPROCS(0))
	fmt.Fprintf(w, "isa\t%s\n", asm.Active())
	fmt.Fprintf(w, "supported\t%s\n", strings.Trim(fmt.Sprint(asm.Supported()), "[]"))
	return cmp.Or(w.Flush(), asm.Err())
}

// version returns the version of shoal that the program was built with.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "github.com/shoal/shoal" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
