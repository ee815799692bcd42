package gen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

// refused is an entry of testdata/refusals.txtar.
type refused struct{ name, message, code string }

const mark = "‸"

// refusals returns the declarations that the entries share, and the entries.
func refusals(tb testing.TB) (shared string, entries []refused) {
	archive, err := txtar.ParseFile("testdata/refusals.txtar")
	require.NoError(tb, err)
	for i, file := range archive.Files[1:] {
		message, code, _ := strings.Cut(string(file.Data), "\n")
		if !strings.Contains(code, "//shoal:kernel") {
			code = fmt.Sprintf("type Rule%d Fields\n\n//shoal:kernel\nfunc (r *Rule%[1]d) Step(a *Agent, c *step.Ctx) {\n%s}\n", i, code)
		}
		entries = append(entries, refused{file.Name, message, code})
	}
	return "package model\n\n" + string(archive.Files[0].Data), entries
}

func TestRefusals(t *testing.T) {
	text, entries := refusals(t)
	var places []string
	for _, entry := range entries {
		before, after, _ := strings.Cut(entry.code, mark)
		text += "\n" + before
		places = append(places, fmt.Sprintf("%d:%d", 1+strings.Count(text, "\n"), len(text)-strings.LastIndex(text, "\n")))
		text += after
	}
	m := outside.New(t)
	m.Write("model.go", text)
	err := gen.Generate(m.Dir, gen.Options{})
	require.Error(t, err)

	got := map[string]string{}
	for line := range strings.Lines(err.Error()) {
		if _, rest, _ := strings.Cut(strings.TrimSpace(line), "model.go:"); line[0] != '\t' {
			place, message, _ := strings.Cut(rest, ": ")
			got[place] = message
		}
	}
	for i, entry := range entries {
		assert.Equal(t, entry.message, got[places[i]], "%s, at %s", entry.name, places[i])
		delete(got, places[i])
	}
	assert.Empty(t, got, "refusals at other places")
	assert.Contains(t, err.Error(), "recursion: write it as a loop\n\tcalled from ")
	written, err := filepath.Glob(filepath.Join(m.Dir, "shoal_gen*"))
	require.NoError(t, err)
	assert.Empty(t, written)
}

func TestMisspeltTypeIsReportedFirst(t *testing.T) {
	m := outside.New(t)
	m.Write("model.go", "package model\n\ntype P struct{ K Flaot }\n\n//shoal:kernel F\nfunc f(x []float32, p P) {\nfor i := range x {\nx[i] *= p.K\n}\n}\n")
	err := gen.Generate(m.Dir, gen.Options{})
	require.Error(t, err)
	require.Regexp(t, `^.*model.go:3:18: undefined: Flaot\n`, err.Error())
}

// Loops that are written out and fold to nothing once kept the compiler busy for ever.
func TestEndlessUnrollingIsRefused(t *testing.T) {
	testmode.Exhaustive(t)
	m := outside.New(t)
	m.Write("model.go", "package model\n\n//shoal:kernel F\nfunc f(x []float32) {\nfor i := range x {\nx[i]++\n"+
		strings.Repeat("for range 32 {\n", 7)+strings.Repeat("}\n", 9))
	require.ErrorContains(t, gen.Generate(m.Dir, gen.Options{}), "the kernel is too large")
}

func TestGenerateKeepsOthersFiles(t *testing.T) {
	const own = "package model\n\n// Mine.\n"
	m := outside.New(t)
	m.Write("model.go", "package model\n\n//shoal:kernel Zero\nfunc zero(x []int32) {\nfor i := range x {\nx[i] = 0\n}\n}\n")
	m.Write("shoal_gen_test.go", own)
	require.ErrorContains(t, gen.Generate(m.Dir, gen.Options{}), "shoal_gen_test.go was not written by shoalgen")
	require.Equal(t, own, m.Read("shoal_gen_test.go"))

	require.NoError(t, os.Remove(filepath.Join(m.Dir, "shoal_gen_test.go")))
	m.Edit("model.go", "//shoal:kernel Zero", "")
	require.NoError(t, gen.Generate(m.Dir, gen.Options{}))
	left, err := filepath.Glob(filepath.Join(m.Dir, "shoal_gen*"))
	require.NoError(t, err)
	require.Empty(t, left, "a package without kernels has no generated files")
}
