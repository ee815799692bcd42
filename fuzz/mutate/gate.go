package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	gateFile        = "fuzz/mutate/gate.txt"
	equivalentsFile = "fuzz/mutate/equivalents.txt"
	refreshCommand  = "go run ./fuzz/mutate -refresh"

	gateHeader = "# The mutants that CI tries. Each must be caught, unless equivalents.txt lists it; then it must survive.\n" +
		"# Written by: " + refreshCommand + "\n"
	// gateEquivalents is few, since a survivor goes through every test. They show that the tool can tell the two apart.
	gateEquivalents = 6
	// staleShare lets routines change without a refresh, until more than one in so many of the gate's mutants are gone.
	staleShare = 3
	// repeats keeps out of the gate a mutant that dies only by luck: hash tables are salted at random.
	repeats = 3
)

// gate tries the fixed sample, and fails unless each mutant meets its known fate.
func (s *study) gate() error {
	mutants, stale, err := s.resolve(filepath.Join(s.root, gateFile))
	if err != nil {
		return err
	}
	if all := len(mutants) + len(stale); len(stale)*staleShare > all {
		return fmt.Errorf("the assembly has changed under %d of the gate's %d mutants, such as\n\t%s\nrefresh the sample with: %s",
			len(stale), all, stale[0], refreshCommand)
	}
	if len(stale) > 0 {
		fmt.Fprintf(s.out, "skipping %d mutants whose routines have changed: replace them with: %s\n", len(stale), refreshCommand)
	}
	listed := len(mutants)
	if mutants = slices.DeleteFunc(mutants, func(m *mutant) bool { return !m.routine.runsHere() }); len(mutants) < listed {
		fmt.Fprintf(s.out, "skipping %d mutants of AVX-512 routines, which this CPU cannot run\n", listed-len(mutants))
	}
	if len(mutants) == 0 {
		return fmt.Errorf("%s has no mutant to try: fill it with: %s", gateFile, refreshCommand)
	}
	return s.measure(mutants, 100)
}

// refresh replaces the mutants of the gate that no longer apply. It keeps the others untried, so it cannot hide a test
// that has grown weaker.
func (s *study) refresh(size int, r *rand.Rand) error {
	file := filepath.Join(s.root, gateFile)
	kept, stale, err := s.resolve(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	fmt.Fprintf(s.out, "keeping %d mutants, and dropping %d\n", len(kept), len(stale))
	if err := s.dropStaleEquivalents(); err != nil {
		return err
	}
	if kept, err = s.addEquivalents(kept, r); err != nil {
		return err
	}
	for len(kept) < size {
		drawn, err := s.sample(r, size-len(kept), kept)
		if err != nil {
			return err
		}
		caught, err := s.surelyCaught(drawn)
		if err != nil {
			return err
		}
		// About one mutant in six cannot change a result.
		if len(drawn) >= 16 && len(caught) < len(drawn)/2 {
			return fmt.Errorf("the tests caught only %d of %d new mutants: mend them first", len(caught), len(drawn))
		}
		kept = append(kept, caught...)
	}
	var lines []string
	for _, m := range kept {
		lines = append(lines, m.name()+"\n")
	}
	slices.Sort(lines)
	return os.WriteFile(file, []byte(gateHeader+strings.Join(lines, "")), 0o666)
}

// dropStaleEquivalents removes the reasons that were given for code which is gone.
func (s *study) dropStaleEquivalents() error {
	file := filepath.Join(s.root, equivalentsFile)
	_, stale, err := s.resolve(file)
	if err != nil {
		return err
	}
	return removeFromList(file, stale)
}

// addEquivalents gives the gate its share of the listed equivalents that still apply.
func (s *study) addEquivalents(gate []*mutant, r *rand.Rand) ([]*mutant, error) {
	listed, _, err := s.resolve(filepath.Join(s.root, equivalentsFile))
	r.Shuffle(len(listed), func(i, j int) { listed[i], listed[j] = listed[j], listed[i] })
	wanted := gateEquivalents
	for _, m := range gate {
		if s.reasons[m.name()] != "" {
			wanted--
		}
	}
	for _, m := range listed {
		if wanted > 0 && m.routine.runsHere() && !slices.ContainsFunc(gate, m.samePlace) {
			gate, wanted = append(gate, m), wanted-1
		}
	}
	return gate, err
}

// surelyCaught returns the mutants that their routines' own tests catch each time, and prints the others.
func (s *study) surelyCaught(mutants []*mutant) (caught []*mutant, err error) {
	err = s.runner.each(mutants, func(m *mutant) (f fate, err error) {
		for range repeats {
			if f, err = s.runner.try(m, m.apply, m.routine.ownTests()); f == survived || err != nil {
				break
			}
		}
		return f, err
	}, func(m *mutant, f fate) {
		if f == survived {
			s.print("left out", m)
		} else {
			caught = append(caught, m)
		}
	})
	return caught, err
}
