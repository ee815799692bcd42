// Command versus measures shoal beside its peers. Run it in bench/:
//
//	go run ./cmd/versus [--run PATTERN] [--rounds N] [--quick]
//
// It installs the peers that the chosen contests need, runs each contest's entrants in turn for several rounds on the same
// points, and fails if their answers differ. Each contest leaves one file of samples in the output folder. The tables and
// the chart are made from all the files there, so a comparison can be run in pieces.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/bench/peers"
)

// settings are the command's flags.
type settings struct {
	pattern, out, kit, baseline string
	rounds                      int
	quick, list                 bool
}

// sampleTime is the least time that one sample should take.
func (s settings) sampleTime() time.Duration {
	if s.quick {
		return 40 * time.Millisecond
	}
	return 300 * time.Millisecond
}

func main() {
	log.SetFlags(0)
	var s settings
	pflag.StringVar(&s.pattern, "run", "", "run only the contests whose names match this regular expression")
	pflag.IntVar(&s.rounds, "rounds", 10, "samples of each entrant; benchstat needs 6, and 0 only installs and checks answers")
	pflag.BoolVar(&s.quick, "quick", false, "take shorter samples, and fewer steps of the models")
	pflag.BoolVar(&s.list, "list", false, "print the contests' names and stop")
	pflag.StringVar(&s.out, "out", "out", "folder for samples, tables and the chart")
	pflag.StringVar(&s.kit, "peers", ".peers", "folder in which peers are installed and built")
	pflag.StringVar(&s.baseline, "baseline", "../../shared/baselines/celllist.cpp", "an outside cell list, run if the file exists")
	pflag.Parse()
	if err := run(s); err != nil {
		log.Fatal("versus: ", err)
	}
}

func run(s settings) error {
	pattern, patternErr := regexp.Compile(s.pattern)
	kit, kitErr := filepath.Abs(s.kit)
	if err := errors.Join(patternErr, kitErr, asm.Err()); err != nil {
		return err
	}
	if s.rounds < 0 {
		return fmt.Errorf("--rounds %d is negative", s.rounds)
	}
	all := contests(peers.Kit(kit), s)
	chosen := slices.DeleteFunc(slices.Clone(all), func(c contest) bool { return !pattern.MatchString(c.name()) })
	if len(chosen) == 0 {
		return fmt.Errorf("no contest matches %q: see --list", s.pattern)
	}
	for _, c := range chosen {
		if s.list {
			fmt.Println(c.name())
		} else if err := holdAndSave(c, s); err != nil {
			return fmt.Errorf("%s: %w", c.name(), err)
		}
	}
	if s.list || s.rounds == 0 {
		return nil
	}
	return report(all, s.out)
}

func holdAndSave(c contest, s settings) error {
	start := time.Now()
	samples, err := c.hold(s.rounds, s.sampleTime())
	if err != nil {
		return err
	}
	log.Printf("%-24s answers agree (%.1f s)", c.name(), time.Since(start).Seconds())
	if s.rounds == 0 {
		return nil
	}
	if err := os.MkdirAll(s.out, 0o755); err != nil {
		return err
	}
	return os.WriteFile(c.file(s.out), samples, 0o644)
}
