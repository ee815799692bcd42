package main

import (
	"bytes"
	"debug/elf"
	"debug/gosym"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// lab builds and runs test binaries in a temporary folder.
type lab struct {
	dir      string
	binaries map[string]*binary // By the folder of their package.
}

// binary is a package's tests.
type binary struct {
	dir    string
	image  []byte
	lines  *gosym.Table
	shift  uint64                   // From a place in the image to its address.
	passes map[string]time.Duration // The CPU time that each selection of tests takes to pass.
}

func (l *lab) build(dir string) (*binary, error) {
	if b := l.binaries[dir]; b != nil {
		return b, nil
	}
	name := filepath.Join(l.dir, "original")
	cmd := exec.Command("go", "test", "-c", "-vet=off", "-trimpath=false", "-ldflags=-w", "-o", name)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the tests in %s: %w\n%s", dir, err, out)
	}
	image, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	text := file.Section(".text")
	table, err := file.Section(".gopclntab").Data()
	if err != nil {
		return nil, err
	}
	b := &binary{dir: dir, image: image, shift: text.Addr - text.Offset, passes: map[string]time.Duration{}}
	b.lines, err = gosym.NewTable(nil, gosym.NewLineTable(table, text.Addr))
	l.binaries[dir] = b
	return b, err
}

// kills reports whether any test fails once a mutant's instruction is patched. It tries the routine's fuzz targets on
// their seeds, and then all the tests of their packages.
func (l *lab) kills(m mutant, patch func(code []byte) error) (bool, error) {
	type selection struct{ dir, tests string }
	var quick, whole []selection
	for _, target := range m.routine.Targets {
		quick = append(quick, selection{target.Dir, "^" + target.Name + "$"})
		if s := (selection{target.Dir, "."}); !slices.Contains(whole, s) {
			whole = append(whole, s)
		}
	}
	for _, s := range append(quick, whole...) {
		b, err := l.build(s.dir)
		if err != nil {
			return false, err
		}
		if dead, err := l.try(b, s.tests, m, patch); dead || err != nil {
			return dead, err
		}
	}
	return false, nil
}

func (l *lab) try(b *binary, tests string, m mutant, patch func(code []byte) error) (dead bool, err error) {
	if _, known := b.passes[tests]; !known {
		if b.passes[tests], err = l.execute(b, b.image, tests, time.Hour); err != nil {
			return false, fmt.Errorf("the tests in %s fail as they are: %w", b.dir, err)
		}
	}
	pc, _, err := b.lines.LineToPC(m.routine.File, m.line)
	if err != nil {
		return false, err
	}
	image := bytes.Clone(b.image)
	if err := patch(image[pc-b.shift:]); err != nil {
		return false, err
	}
	_, err = l.execute(b, image, tests, 5*b.passes[tests]+2*time.Second)
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return true, nil
	}
	return false, err
}

// execute runs tests. It limits their memory, and their CPU time, which unlike the clock is fair on a busy machine.
func (l *lab) execute(b *binary, image []byte, tests string, limit time.Duration) (time.Duration, error) {
	name := filepath.Join(l.dir, "patched")
	if err := os.WriteFile(name, image, 0o777); err != nil {
		return 0, err
	}
	limits := fmt.Sprintf(`ulimit -t %d && ulimit -d 8000000 && exec "$@"`, limit/time.Second)
	cmd := exec.Command("sh", "-c", limits, "sh", name, "-test.failfast", "-test.timeout=30m", "-test.run", tests)
	cmd.Dir = b.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%w\n%s", err, out)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}
