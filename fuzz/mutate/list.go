package main

import (
	"os"
	"strings"
)

// entry is a line of a file that lists mutants: a name, and perhaps a note after " # ".
type entry struct{ name, note string }

func readList(file string) (entries []entry, err error) {
	text, err := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			name, note, _ := strings.Cut(line, " #")
			entries = append(entries, entry{strings.TrimSpace(name), strings.TrimSpace(note)})
		}
	}
	return entries, err
}
