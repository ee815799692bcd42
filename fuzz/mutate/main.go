// Mutate shows that shoal's tests can fail. It changes one instruction of generated assembly at a time, and counts how
// many of these mutants the tests catch.
//
// Run it from the root of the checkout, on Linux and amd64:
//
//	go run ./fuzz/mutate -n 300 -seed 1
//
// It builds each test binary once, and patches a copy for each mutant. It changes no source.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/fuzz/census"
)

type options struct {
	count int
	seed  uint64
	least float64
	only  *regexp.Regexp
}

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.IntVar(&o.count, "n", 20, "the number of mutants")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed that picks them")
	flag.Float64Var(&o.least, "least", 0, "fail unless this percentage is caught")
	flag.TextVar(o.only, "only", o.only, "mutate only routines whose file:name matches this `regexp`")
	flag.Parse()
	if err := run(os.Stdout, ".", o); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, root string, o options) (err error) {
	if runtime.GOOS != "linux" || len(asm.Supported()) == 1 {
		return errors.New("this needs Linux, and a CPU with AVX2")
	}
	if root, err = filepath.Abs(root); err != nil {
		return err
	}
	routines, err := census.Take(root)
	if err != nil {
		return err
	}
	routines = slices.DeleteFunc(routines, func(r census.Routine) bool {
		return !o.only.MatchString(r.File+":"+r.Name) || strings.Contains(r.Name, "AVX512") && !slices.Contains(asm.Supported(), asm.AVX512)
	})
	if len(routines) == 0 {
		return errors.New("no routine to mutate")
	}
	l := &lab{binaries: map[string]*binary{}}
	if l.dir, err = os.MkdirTemp("", "mutate"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(l.dir)) }()
	mutants, err := l.sample(rand.New(rand.NewPCG(o.seed, 0)), routines, o.count)
	if err != nil {
		return err
	}
	return l.report(out, root, mutants, o.least)
}

// report tries each mutant, and prints the survivors and the totals.
func (l *lab) report(out io.Writer, root string, mutants []mutant, least float64) error {
	var tried, caught [kinds + 1]int
	for _, m := range mutants {
		dead, err := l.kills(m, m.apply)
		if err != nil {
			return err
		}
		for _, row := range []kind{m.kind, kinds} {
			if tried[row]++; dead {
				caught[row]++
			}
		}
		if dead {
			continue
		}
		reached, err := l.kills(m, trap)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "survived: %s:%d: %s: %s => %s%s\n", strings.TrimPrefix(m.routine.File, root+"/"), m.line, m.routine.Name,
			m.before, m.after, map[bool]string{false: " (never run)"}[reached])
	}
	for k, name := range append(kindNames[:], "all") {
		fmt.Fprintf(out, "%-10s %3d of %3d caught\n", name, caught[k], tried[k])
	}
	if share := 100 * float64(caught[kinds]) / float64(tried[kinds]); share < least {
		return fmt.Errorf("%.1f%% were caught, under %v%%", share, least)
	}
	return nil
}
