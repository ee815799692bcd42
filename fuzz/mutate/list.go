package main

import (
	"os"
	"slices"
	"strings"
)

// entry is a line of a file that lists mutants: a name, and perhaps a note after " # ".
type entry struct{ name, note string }

func readList(file string) (entries []entry, err error) {
	text, err := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if e := parseEntry(line); e.name != "" {
			entries = append(entries, e)
		}
	}
	return entries, err
}

func parseEntry(line string) entry {
	name, note, _ := strings.Cut(line, "#")
	return entry{strings.TrimSpace(name), strings.TrimSpace(note)}
}

func removeFromList(file string, names []string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(line string) bool {
		return slices.Contains(names, parseEntry(line).name)
	})
	return os.WriteFile(file, []byte(strings.Join(lines, "")), 0o666)
}
