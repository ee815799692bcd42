// Mutate shows that shoal's tests can fail. It changes one instruction of generated assembly at a time, and counts how
// many of these mutants the tests catch.
//
// Run it from the root of the checkout, on Linux and amd64:
//
//	go run ./fuzz/mutate -gate             the fixed sample, whose answers are known
//	go run ./fuzz/mutate -refresh          replace those of its mutants whose routines have changed
//	go run ./fuzz/mutate -n 300 -seed 1    a fresh sample
//	go run ./fuzz/mutate -list FILE        the mutants in a file, such as the output of an earlier run
//
// It builds each test binary once, and patches a copy for each mutant. It changes no source.
package main

import (
	"cmp"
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

	"github.com/shoal/shoal/asm"
)

type options struct {
	gate, refresh bool
	list          string
	count         int
	seed          uint64
	least         float64
	only          *regexp.Regexp
}

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.BoolVar(&o.gate, "gate", false, "try the mutants in "+gateFile+", and fail unless each meets its known fate")
	flag.BoolVar(&o.refresh, "refresh", false, "replace the mutants of the gate that no longer apply")
	flag.StringVar(&o.list, "list", "", "try the mutants that this `file` names")
	flag.IntVar(&o.count, "n", 120, "the number of mutants in a fresh sample, or in the gate after -refresh")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed that picks them")
	flag.Float64Var(&o.least, "least", 0, "fail unless this percentage is caught, of those not listed as equivalent")
	flag.TextVar(o.only, "only", o.only, "draw only from routines whose folder:name matches this `regexp`")
	flag.Parse()
	if err := run(os.Stdout, ".", o); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, root string, o options) (err error) {
	if runtime.GOOS != "linux" || !slices.Contains(asm.Supported(), asm.AVX2) {
		return errors.New("this needs Linux, and a CPU with AVX2")
	}
	s := &study{out: out, only: cmp.Or(o.only, regexp.MustCompile(""))}
	if s.root, err = filepath.Abs(root); err != nil {
		return err
	}
	if err := s.load(); err != nil {
		return err
	}
	if s.runner, err = newRunner(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.runner.dir)) }()
	r := rand.New(rand.NewPCG(o.seed, 0))
	var mutants []*mutant
	switch {
	case o.gate:
		return s.gate()
	case o.refresh:
		return s.refresh(o.count, r)
	case o.list != "":
		mutants, err = s.listed(o.list)
	default:
		mutants, err = s.sample(r, o.count, nil)
	}
	if err != nil {
		return err
	}
	return s.measure(mutants, o.least)
}

// listed returns the mutants of a file that can be tried here, and prints the others.
func (s *study) listed(file string) ([]*mutant, error) {
	mutants, stale, err := s.resolve(file)
	for _, name := range stale {
		fmt.Fprintln(s.out, "# no longer applies:", name)
	}
	return slices.DeleteFunc(mutants, func(m *mutant) bool {
		if !m.routine.runsHere() {
			fmt.Fprintln(s.out, "# needs AVX-512:", m.name())
		}
		return !m.routine.runsHere()
	}), err
}
