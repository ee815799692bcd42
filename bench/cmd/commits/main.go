// Command commits compares the benchmarks of two commits through benchstat. Run it in bench/:
//
//	go run ./cmd/commits [--bench PATTERN] [--rounds N] OLD NEW [PACKAGE]...
//
// It builds each commit's own benchmarks in a temporary clone, and runs old and new in turn. Packages are relative to
// bench/, and default to ./...
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

// settings are the command's flags and arguments.
type settings struct {
	bench, benchtime string
	rounds           int
	commits          [2]string
	packages         []string
}

var sides = [2]string{"old", "new"}

func main() {
	log.SetFlags(0)
	s := settings{packages: []string{"./..."}}
	pflag.StringVar(&s.bench, "bench", ".", "the benchmarks to run, as for go test -bench")
	pflag.StringVar(&s.benchtime, "benchtime", "200ms", "the length of a sample, as for go test -benchtime")
	pflag.IntVar(&s.rounds, "rounds", 10, "samples of each benchmark; benchstat needs 6")
	pflag.Parse()
	if pflag.NArg() < 2 || s.rounds < 1 {
		log.Printf("usage: commits [flags] OLD NEW [PACKAGE]...\n%s", pflag.CommandLine.FlagUsages())
		os.Exit(2)
	}
	s.commits = [2]string(pflag.Args())
	if pflag.NArg() > 2 {
		s.packages = pflag.Args()[2:]
	}
	if err := compare(s); err != nil {
		log.Fatal("commits: ", err)
	}
}

// output runs a command in dir, and returns its standard output without the last newline.
func output(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, printed)
	}
	return strings.TrimSuffix(string(printed), "\n"), nil
}

// checkOut clones the repository into dir, at a commit.
func checkOut(commit, dir string) error {
	root, rootErr := output(".", "git", "rev-parse", "--show-toplevel")
	hash, hashErr := output(".", "git", "rev-parse", "--verify", "--end-of-options", commit+"^{commit}")
	if err := errors.Join(rootErr, hashErr); err != nil {
		return fmt.Errorf("no commit %q: %w", commit, err)
	}
	if _, err := output(".", "git", "clone", "--quiet", "--shared", "--no-checkout", root, dir); err != nil {
		return err
	}
	_, err := output(dir, "git", "checkout", "--quiet", "--detach", hash)
	return err
}

func compare(s settings) (err error) {
	dir, err := os.MkdirTemp("", "shoal-commits-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for i, side := range sides {
		if err := checkOut(s.commits[i], filepath.Join(dir, side)); err != nil {
			return err
		}
	}
	// With -p 1, go test never builds one package while it measures another.
	test := append([]string{"test", "-p", "1", "-vet", "off", "-run", "^$", "-bench", s.bench, "-benchtime", s.benchtime}, s.packages...)
	var samples [2][]byte
	for round := range s.rounds {
		log.Printf("round %d of %d", round+1, s.rounds)
		for i, side := range sides {
			printed, err := output(filepath.Join(dir, side, "bench"), "go", test...)
			if err != nil {
				return err
			}
			samples[i] = fmt.Appendln(samples[i], printed)
		}
	}
	benchstat := []string{"tool", "benchstat"}
	for i, side := range sides {
		if !bytes.Contains(samples[i], []byte("\nBenchmark")) {
			return fmt.Errorf("no benchmark of %s matches %q", s.commits[i], s.bench)
		}
		file := filepath.Join(dir, side+".txt")
		if err := os.WriteFile(file, samples[i], 0o644); err != nil {
			return err
		}
		benchstat = append(benchstat, side+"="+file)
	}
	table, err := output(".", "go", benchstat...)
	fmt.Println(table)
	return err
}
