package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/internal/scalar"
	"github.com/shoal/shoal/cli/internal/spelling"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/parallel"
)

// setup is the flags that run and sweep share: which run of which model.
type setup struct {
	*pflag.FlagSet
	synopsis string

	model   *model.Model
	agents  string
	set     []string
	in      string
	columns []string
	ignore  []string
	steps   uint64
	seed    uint64
	workers uint64
}

func (s *setup) declare(synopsis, seedHelp string) {
	s.FlagSet, s.synopsis = pflag.NewFlagSet("", pflag.ContinueOnError), synopsis
	s.SortFlags = false
	s.SetOutput(io.Discard)
	s.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "color", "colour", 1))
	})
	s.StringVar(&s.agents, "agents", "", "start with `N` agents; the same as --set agents=N")
	s.number(&s.steps, "steps", 0, model.MaxSteps, "stop at tick `N` (default: the model's)")
	s.number(&s.seed, "seed", 0, 1<<64-1, seedHelp)
	s.number(&s.workers, "workers", 0, parallel.MaxWorkers, "use `N` cores (default: all); no result depends on it")
	s.StringArrayVar(&s.set, "set", nil, "set a parameter, as `name=value`; may be repeated")
	s.StringVar(&s.in, "in", "", "start from the agents in `FILE`, CSV or .xyz")
	s.StringArrayVar(&s.columns, "column", nil, "read a column of --in as a field, as `column=field`; may be repeated")
	s.StringArrayVar(&s.ignore, "ignore", nil, "pass over a `COLUMN` of --in; may be repeated")
}

// number declares a flag for a whole number in a range. Unlike pflag's own, it takes 1e6, and 010 is ten.
func (s *setup) number(value *uint64, name string, least, most uint64, help string) {
	s.Var(&numberFlag{value, least, most}, name, help)
}

type numberFlag struct {
	value       *uint64
	least, most uint64
}

func (f *numberFlag) String() string { return fmt.Sprint(*f.value) }
func (f *numberFlag) Type() string   { return "N" }

func (f *numberFlag) Set(text string) error {
	if err := scalar.Parse(reflect.ValueOf(f.value).Elem(), text); err != nil {
		return err
	}
	if *f.value < f.least || *f.value > f.most {
		return fmt.Errorf("it must be from %d to %d", f.least, f.most)
	}
	return nil
}

// parse reads the arguments. After printing help it returns [pflag.ErrHelp].
func (s *setup) parse(p Program, args []string) (err error) {
	err = s.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		const switchValues = "[=true|false]" // Clutter, after each flag that takes no value.
		flags := strings.ReplaceAll(s.FlagUsages(), switchValues, strings.Repeat(" ", len(switchValues)))
		fmt.Fprintf(p.Stdout, "Usage: %s %s\n\nFlags:\n%s\n", p.Name, s.synopsis, flags)
		if m, unnamed := p.model(s.Args()); unnamed == nil {
			printModel(p.Stdout, m)
		} else {
			p.printModels(p.Stdout)
		}
		return err
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return usage(s.suggest(p, unknown))
	} else if err != nil {
		return usage(err)
	}
	s.Visit(func(f *pflag.Flag) {
		if f.Value.Type() == "string" && f.Value.String() == "" {
			err = usagef("--%s is empty", f.Name)
		}
	})
	if err != nil {
		return err
	}
	if s.model, err = p.model(s.Args()); err != nil {
		return err
	}
	if !s.Changed("steps") {
		s.steps = s.model.Steps
	}
	if s.Changed("agents") {
		s.set = append(s.set, "agents="+s.agents)
	}
	return asm.Err()
}

// suggest adds to an unknown flag the flag or parameter that was probably meant.
func (s *setup) suggest(p Program, unknown *pflag.NotExistError) error {
	name := unknown.GetSpecifiedName()
	if group := unknown.GetSpecifiedShortnames(); group != "" {
		name, _, _ = strings.Cut(group, "=")
	}
	var flags []string
	s.VisitAll(func(f *pflag.Flag) { flags = append(flags, f.Name) })
	if m, err := p.model(s.Args()); err == nil && !slices.Contains(flags, name) {
		if _, err := m.Defaults.Index(name); err == nil {
			return fmt.Errorf("%w: did you mean --set %s=VALUE?", unknown, name)
		}
	}
	if near, ok := spelling.Nearest(name, flags); ok {
		return fmt.Errorf("%w: did you mean --%s?", unknown, near)
	}
	return unknown
}

// params applies --set and --agents to base.
func (s *setup) params(base model.Params) (_ model.Params, err error) {
	if s.in != "" {
		base = base.Chosen() // Even if none is: a box that nobody chose must hold the table's agents.
	}
	set := map[int]string{}
	for n, assignment := range s.set {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return base, usagef("--set %q is not name=value", assignment)
		}
		if base, err = base.With(name, strings.TrimSpace(value)); err != nil {
			return base, usagef("%s: %w", s.model.Name, err)
		}
		i, _ := base.Index(name)
		// Of two --set the later wins, as usual. --agents stands last here wherever it was typed, so it may not differ.
		if earlier, twice := set[i]; twice && earlier != base.Text(i) && s.Changed("agents") && n == len(s.set)-1 {
			return base, usagef("--agents %s contradicts --set %s=%s", s.agents, name, earlier)
		}
		set[i], base = base.Text(i), base.Chosen(name)
	}
	return base, usage(base.Check())
}

// table reads --in, if it was given, with --column and --ignore, for a run with those parameters.
func (s *setup) table(params model.Params) (*table.File, error) {
	if s.in == "" {
		return nil, s.needs(map[string][]string{"column": {"in"}, "ignore": {"in"}})
	}
	if s.Changed("agents") {
		return nil, usagef("--in gives the agents, so --agents cannot")
	}
	options := table.Options{Columns: map[string]string{}, Ignore: s.ignore}
	for _, mapping := range s.columns {
		at := strings.LastIndex(mapping, "=") // A column's title may hold one, and a field's name cannot.
		column, field := strings.TrimSpace(mapping[:max(at, 0)]), strings.TrimSpace(mapping[at+1:])
		if column == "" || field == "" {
			return nil, usagef("--column %q is not column=field", mapping)
		}
		if other, twice := options.Columns[column]; twice && other != field {
			return nil, usagef("--column gives %s to both %s and %s", column, other, field)
		}
		options.Columns[column] = field
	}
	in, err := table.Open(s.in)
	if err != nil {
		return nil, err
	}
	return params.Overrule(in.With(options)), nil
}

// needs refuses each flag that is given without any of those that it qualifies.
func (s *setup) needs(qualified map[string][]string) error {
	for _, flag := range slices.Sorted(maps.Keys(qualified)) {
		if s.Changed(flag) && !slices.ContainsFunc(qualified[flag], s.Changed) {
			return usagef("--%s does nothing without --%s", flag, strings.Join(qualified[flag], " or --"))
		}
	}
	return nil
}
