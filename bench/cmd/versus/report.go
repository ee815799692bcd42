package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
)

// outcome is a target with the median times of its two entrants.
type outcome struct {
	contest, unit string
	target
	fastTime, slowTime float64
}

func (o outcome) ratio() float64 { return o.slowTime / o.fastTime }

// report writes tables.txt, targets.md and chart.png from the samples in dir, and prints the targets.
func report(all []contest, dir string) error {
	var outcomes []outcome
	var groups []string
	files := map[string][]string{}
	for _, c := range all {
		times, err := medians(c.file(dir))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		groups, files[c.group] = append(groups, c.group), append(files[c.group], c.file(dir))
		for _, t := range c.targets {
			if times[t.fast] > 0 && times[t.slow] > 0 {
				outcomes = append(outcomes, outcome{c.name(), c.per.unit, t, times[t.fast], times[t.slow]})
			}
		}
	}
	var tables bytes.Buffer
	for _, group := range slices.Compact(groups) {
		args := []string{"tool", "benchstat", "-col", "/by", "-row", ".name,/input"}
		benchstat := exec.Command("go", append(args, files[group]...)...)
		benchstat.Stdout, benchstat.Stderr = &tables, os.Stderr
		if err := benchstat.Run(); err != nil {
			return fmt.Errorf("benchstat: %w", err)
		}
		tables.WriteByte('\n')
	}
	targets := targetTable(outcomes)
	fmt.Printf("%s\nSee tables.txt, targets.md and chart.png in %s.\n", targets, dir)
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "tables.txt"), tables.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "targets.md"), targets, 0o644),
		drawChart(outcomes, filepath.Join(dir, "chart.png")),
	)
}

// medians reads a file of samples, and returns each entrant's median, as benchstat takes it.
func medians(path string) (map[string]float64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	samples := map[string][]float64{}
	reader := benchfmt.NewReader(bytes.NewReader(text), path)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			_, by, _ := strings.Cut(record.Name.String(), "/by=")
			samples[by] = append(samples[by], record.Values[0].OrigValue)
		}
	}
	centres := map[string]float64{}
	for by, values := range samples {
		centres[by] = benchmath.AssumeNothing.Summary(benchmath.NewSample(values, &benchmath.DefaultThresholds), 0.95).Center
	}
	return centres, reader.Err()
}

func targetTable(outcomes []outcome) []byte {
	table := []byte("| Contest | Unit | Entrant | Time | Against | Time | Speed ratio | Target |\n|---|---|---|--:|---|--:|--:|---|\n")
	for _, o := range outcomes {
		verdict := fmt.Sprintf("%.2g, met", o.factor)
		if o.factor == 0 {
			verdict = ""
		} else if o.ratio() < o.factor {
			verdict = fmt.Sprintf("%.2g, **missed**", o.factor)
		}
		table = fmt.Appendf(table, "| %s | %s | %s | %.4g | %s | %.4g | %.2f | %s |\n",
			o.contest, o.unit, o.fast, o.fastTime, o.slow, o.slowTime, o.ratio(), verdict)
	}
	return table
}
