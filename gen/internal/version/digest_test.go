package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

func TestVersionIsCurrent(t *testing.T) {
	version, err := compute(outside.Checkout(t), nil)
	require.NoError(t, err)
	require.Equal(t, shoalimpl.Version, version, "run go generate ./... here and in bench/")
}

func TestVersionFollowsWhatShapesGeneratedCode(t *testing.T) {
	root := outside.Checkout(t)
	for _, edit := range []struct {
		name, file, old, replacement string
		quick, counts                bool
	}{
		{name: "a fix to the compiler", file: "gen/internal/front/integer.go", old: " == ", replacement: " != ", quick: true, counts: true},
		{name: "the frame", file: "asm/shoalimpl/frame.go", old: "Budget int", replacement: "Budget, Spare int", counts: true},
		{name: "inlined code", file: "kernels/exp.go", old: " + ", replacement: " - ", counts: true},
		{name: "what math.Exp stands for", file: "kernels/exp64.go", old: "-746", replacement: "-740", counts: true},
		{name: "a slot that inlined code reads", file: "messaging/grid.go", old: `slot:"down"`, replacement: `slot:"below"`, counts: true},
		{name: "the type of a field that it reads", file: "internal/keytable/keytable.go", old: "[2]uint32", replacement: "[3]uint32", counts: true},
		{name: "a comment in the compiler", file: "gen/generate.go", old: "// ", replacement: "//\n// See: "},
		{name: "a private field's name", file: "rng/stream.go", old: "ahead", replacement: "coming"},
		{name: "a new private field", file: "messaging/spatial.go", old: "\tsorted []M", replacement: "\tspare int\n\tsorted []M"},
	} {
		t.Run(edit.name, func(t *testing.T) {
			if !edit.quick {
				testmode.Exhaustive(t)
			}
			name := filepath.Join(root, edit.file)
			text, err := os.ReadFile(name)
			require.NoError(t, err)
			require.Contains(t, string(text), edit.old)
			version, err := compute(root, map[string][]byte{name: []byte(strings.ReplaceAll(string(text), edit.old, edit.replacement))})
			require.NoError(t, err)
			require.Equal(t, edit.counts, version != shoalimpl.Version)
		})
	}
}
