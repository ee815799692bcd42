package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/fuzz/census"
)

// fate is what the tests make of a mutant.
type fate int

const (
	survived      fate = iota
	neverRun           // It survived, and no test reached its instruction.
	caughtQuickly      // A plain go test catches it.
	caught             // The exhaustive run does.
)

// selection is some of a package's tests, and how to run them.
type selection struct {
	dir, run           string
	exhaustive, avx512 bool
}

func (r *routine) isAVX512() bool { return strings.Contains(r.Name, "AVX512") }

func (r *routine) runsHere() bool {
	return !r.isAVX512() || slices.Contains(asm.Supported(), asm.AVX512)
}

// ownTests selects the tests that are there for this routine, the cheapest first, since most mutants die at once.
func (r *routine) ownTests() (all []selection) {
	for _, exhaustive := range []bool{false, true} {
		for _, test := range slices.Concat(r.Targets, r.Tests) {
			all = append(all, selection{dir: test.Dir, run: "^" + test.Name + "$", exhaustive: exhaustive, avx512: r.isAVX512()})
		}
	}
	return all
}

// otherTests selects the hand-written tests of a compiled kernel's package, which may reach it through the engine.
func (r *routine) otherTests() (all []selection) {
	for _, target := range r.Targets {
		if strings.HasPrefix(target.Name, census.GeneratedPrefix) {
			all = append(all, selection{dir: target.Dir, run: "^Test", avx512: r.isAVX512()})
		}
	}
	return all
}

// runner builds and runs test binaries in a temporary folder.
type runner struct {
	dir      string
	binaries memo[string, *binary]          // By the folder of their package.
	passes   memo[selection, time.Duration] // The CPU time that the tests take to pass.
}

func newRunner() (*runner, error) {
	dir, err := os.MkdirTemp("", "mutate")
	return &runner{dir: dir}, err
}

// memo computes each key's value once, however many goroutines ask.
type memo[K comparable, V any] struct{ calls sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	call, _ := m.calls.LoadOrStore(key, sync.OnceValues(compute))
	return call.(func() (V, error))()
}

// each finds the mutants' fates on all processors, and reports them one at a time.
func (l *runner) each(mutants []*mutant, judge func(*mutant) (fate, error), report func(*mutant, fate)) error {
	var reporting sync.Mutex
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range mutants {
		group.Go(func() error {
			if failed.Err() != nil {
				return nil
			}
			f, err := judge(m)
			if err == nil {
				reporting.Lock()
				defer reporting.Unlock()
				report(m, f)
			}
			return err
		})
	}
	return group.Wait()
}

// judge runs all the tests that may catch a mutant, until one does.
func (l *runner) judge(m *mutant) (fate, error) {
	tests := m.routine.ownTests()
	tests = slices.Insert(tests, len(tests)/2, m.routine.otherTests()...)
	if f, err := l.try(m, m.apply, tests); f != survived || err != nil {
		return f, err
	}
	if f, err := l.try(m, trap, tests); f != survived || err != nil {
		return survived, err
	}
	return neverRun, nil
}

// try patches a mutant's instruction, and runs tests until one fails.
func (l *runner) try(m *mutant, patch func(code []byte) error, tests []selection) (fate, error) {
	for _, s := range tests {
		b, err := l.binaries.get(s.dir, func() (*binary, error) { return build(s.dir, l.dir) })
		if err != nil {
			return survived, err
		}
		pass, err := l.passes.get(s, func() (time.Duration, error) { return l.execute(b.image, s, time.Hour) })
		if err != nil {
			return survived, fmt.Errorf("the tests in %s fail as they are: %w", s.dir, err)
		}
		image, err := b.patched(m, patch)
		if err != nil {
			return survived, err
		}
		_, err = l.execute(image, s, 5*pass+time.Second)
		switch _, failed := errors.AsType[*exec.ExitError](err); {
		case failed && s.exhaustive:
			return caught, nil
		case failed:
			return caughtQuickly, nil
		case err != nil:
			return survived, err
		}
	}
	return survived, nil
}

// execute runs tests. It limits their memory, and their CPU time, which unlike the clock is fair on a busy machine.
// A mutant that blocks for ever uses none, so there is also a limit on the clock, far above that.
func (l *runner) execute(image []byte, s selection, limit time.Duration) (_ time.Duration, err error) {
	dir, err := os.MkdirTemp(l.dir, "run")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	name := filepath.Join(dir, "test")
	limits := fmt.Sprintf(`ulimit -c 0 && ulimit -t %.0f && ulimit -d 8000000 && exec "$@"`, limit.Seconds())
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute+50*limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", limits, "sh", name, "-test.failfast", "-test.run", s.run)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "SHOAL_ISA=", fmt.Sprint("SHOAL_TEST_EXHAUSTIVE=", one(s.exhaustive)))
	if !s.avx512 {
		cmd.Env = append(cmd.Env, hideVariable+"=1")
	}
	var out bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, &out, &out
	starting.Lock()
	err = os.WriteFile(name, image, 0o777)
	starting.Unlock()
	if err != nil {
		return 0, err
	}
	if err := runCommand(cmd); err != nil {
		return 0, fmt.Errorf("%w\n%s", err, &out)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// starting keeps a new process from inheriting a binary that is open for writing, which Linux would then refuse to run.
var starting sync.Mutex

func runCommand(cmd *exec.Cmd) error {
	starting.Lock()
	err := cmd.Start()
	starting.Unlock()
	if err != nil {
		return err
	}
	return cmd.Wait()
}
