package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"

	"github.com/shoal/shoal/fuzz/census"
)

// study is a checkout's routines, what is known of their mutants, and a runner to try them in.
type study struct {
	out      io.Writer
	root     string
	routines []*routine
	only     *regexp.Regexp    // The labels of the routines that a sample is drawn from.
	reasons  map[string]string // Why a mutant cannot change a result, by its name.
	runner   *runner
}

func (s *study) load() error {
	routines, err := census.Take(s.root)
	if err != nil {
		return err
	}
	for _, r := range routines {
		s.routines = append(s.routines, newRoutine(r, s.relative(filepath.Dir(r.File))))
	}
	equivalents, err := readList(filepath.Join(s.root, equivalentsFile))
	s.reasons = map[string]string{}
	for _, e := range equivalents {
		if s.reasons[e.name] = e.note; e.note == "" {
			return fmt.Errorf("%s gives no reason for %s", equivalentsFile, e.name)
		}
	}
	return err
}

func (s *study) relative(path string) string {
	short, _ := filepath.Rel(s.root, path) // Both are absolute.
	return short
}

// resolve returns the mutants that a file lists, and the names of those that no longer apply.
func (s *study) resolve(file string) (mutants []*mutant, stale []string, err error) {
	entries, err := readList(file)
	if err != nil {
		return nil, nil, err
	}
	var found []*mutant
	for _, e := range entries {
		if m := find(s.routines, e.name); m != nil {
			found = append(found, m)
		} else {
			stale = append(stale, e.name)
		}
	}
	if err := s.runner.assemble(found); err != nil {
		return nil, nil, err
	}
	for _, m := range found {
		if m.fits() {
			mutants = append(mutants, m)
		} else {
			stale = append(stale, m.name())
		}
	}
	return mutants, stale, nil
}

// print writes a mutant as a line of a list, so that it can be pasted into one.
func (s *study) print(what string, m *mutant) {
	fmt.Fprintf(s.out, "%s # %s: %s:%d: %s => %s\n", m.name(), what, s.relative(m.routine.File), m.before().line, m.before(), m.after)
}

// tally counts fates.
type tally struct{ tried, caught, quickly, equivalent int }

// measure tries each mutant, and prints the unexplained survivors and the totals. It fails if a listed equivalent is
// caught, or less than that percentage of the others.
func (s *study) measure(mutants []*mutant, least float64) error {
	var tallies [kinds + 1]tally
	var mislabelled error
	err := s.runner.each(mutants, s.runner.judge, func(m *mutant, f fate) {
		listed, dead := s.reasons[m.name()] != "", f == caughtQuickly || f == caught
		switch {
		case listed && dead:
			s.print("caught, yet listed as equivalent", m)
			mislabelled = fmt.Errorf("a mutant that %s lists was caught: its reason is wrong, or a test is flaky", equivalentsFile)
		case f == neverRun && !listed:
			s.print("never run", m)
		case f == survived && !listed:
			s.print("survived", m)
		}
		for _, t := range []*tally{&tallies[m.kind], &tallies[kinds]} {
			t.tried++
			t.caught += one(dead)
			t.quickly += one(f == caughtQuickly)
			t.equivalent += one(listed && !dead)
		}
		if done := tallies[kinds].tried; done%50 == 0 && done < len(mutants) {
			fmt.Fprintf(s.out, "# tried %d of %d\n", done, len(mutants))
		}
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(s.out, "# kind       tried  caught  by default  equivalent  unexplained")
	for k, name := range append(kindNames[:], "all") {
		t := tallies[k]
		fmt.Fprintf(s.out, "# %-10s %5d %7d %11d %11d %12d\n", name, t.tried, t.caught, t.quickly, t.equivalent, t.tried-t.caught-t.equivalent)
	}
	all := tallies[kinds]
	if harmful := all.tried - all.equivalent; 100*float64(all.caught) < least*float64(harmful) {
		return errors.Join(mislabelled, fmt.Errorf("%d of %d were caught, under %v%%: mend the tests, or give a survivor's reason in %s",
			all.caught, harmful, least, equivalentsFile))
	}
	return mislabelled
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
