package gen_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

func TestThePackageMayHaveTheNamesThatGeneratedCodeUses(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	p.Write("change.go", `package main

func embed(x float32) float32 { return min(x, 3) }

func min(a, b float32) float32 { return a - b }

func change(x float32) float32 { return embed(x) }

var asm, math, reflect, unsafe, testing, shoalimpl, columntest, ruletest, shoalStale, shoalSources, shoalAVX2_Apply int

//shoal:kernel Fill
func fill(math []float32, shoalRow, len float32) {
	for i := range math {
		math[i] = shoalRow + len
	}
}
`)
	p.Write("windows_only_windows.go", "package main\n\nvar shoalChecks int\n")
	p.Write("own_test.go", "package main\n\nvar FuzzShoal_Apply, shoalAssembly int\n")
	p.generate()
	require.Equal(t, "agree on 5\n", p.requireCurrent())
	if testmode.IsExhaustive() {
		require.Equal(t, 2, strings.Count(p.MustGo("test", "-v"), "\n--- PASS: FuzzShoal_"))
	}
}

// This reads the code of the bundled models.
func TestGeneratedCodeKnowsOnePackageAndNoPrivateField(t *testing.T) {
	const shoal = "github.com/shoal/shoal/"
	// What follows the rule's own field is an exported name, an index or a slot.
	paths, private := regexp.MustCompile(`Path: "[rc]\.[^".]+([^"]*)"`), regexp.MustCompile(`\.[a-z]`)
	found := 0
	require.NoError(t, filepath.WalkDir(filepath.Join(outside.Checkout(t), "models"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasPrefix(entry.Name(), "shoal_gen") || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		require.NoError(t, err)
		for _, spec := range file.Imports {
			if path, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), shoal); ok {
				assert.Equal(t, "asm/shoalimpl", path, name)
			}
		}
		for _, path := range paths.FindAllStringSubmatch(string(text), -1) {
			found++
			assert.NotRegexp(t, private, path[1], name)
		}
		return nil
	}))
	require.Greater(t, found, 50)
}
