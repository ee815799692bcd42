package gen_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/internal/trial"
)

func TestModellersModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	t.Parallel()
	m := outside.New(t)
	m.Copy(".", "testdata/model")
	require.NoError(t, gen.Generate(filepath.Join(m.Dir, "shapes"), gen.Options{}))
	var loops strings.Builder
	require.NoError(t, gen.Generate(filepath.Join(m.Dir, "main"), gen.Options{Explain: &loops}))
	require.Regexp(t, `(?s)^Grow: .*AVX512 +agents.*\nHalve: `, loops.String())
	fresh := m.MustGo("run", "-ldflags=-s", "./main")
	require.Contains(t, fresh, "rule: size 23, compiled true\n")
	require.Contains(t, fresh, "column: <nil> [4]\n")

	t.Run("an override does not inherit assembly", func(t *testing.T) {
		require.Contains(t, fresh, "override: size 1, compiled false\n")
		require.Contains(t, fresh, "required: rule is not compiled")
	})

	t.Run("the emitted test passes, and fails on a wrong twin", func(t *testing.T) {
		testmode.Exhaustive(t)
		require.Equal(t, 2, strings.Count(m.MustGo("test", "-v", "./main"), "\n--- PASS: FuzzShoal_"))
		if !trial.GoIsExact() && len(asm.Supported()) == 1 {
			t.Skip("this build has nothing to hold the twin against")
		}
		const twin = "main/shoal_gen.go"
		defer m.Write(twin, m.Read(twin))
		m.Write(twin, strings.ReplaceAll(m.Read(twin), "float32(0.5)", "float32(0.25)"))
		out, err := m.Go("test", "./main")
		require.Error(t, err)
		require.Contains(t, out, "field Size differs")
		require.Regexp(t, `x\[\d+\] differs`, out)
	})

	for i, edit := range []struct{ name, file, old, replacement, culprit string }{
		{"rule", "main/rule.go", "+ bonus", "- bonus", "main"},
		{"helper", "main/helper.go", "x / 2", "x / 4", "main"},
		{"constant", "main/constant.go", "+ 1", "+ 2", "main"},
		{"constant behind a constant", "main/base.go", "9", "8", "main"},
		{"type of a field", "main/age.go", "uint8", "int8", "main"},
		{"shared package's helper", "shapes/shapes.go", "x * x", "x + x", "shapes"},
	} {
		t.Run("an edited "+edit.name+" is refused", func(t *testing.T) {
			if i > 0 {
				testmode.Exhaustive(t)
			}
			defer m.Write(edit.file, m.Read(edit.file))
			m.Edit(edit.file, edit.old, edit.replacement)
			refusal := fmt.Sprintf("generated code is stale: the source of %s/%s has changed; run go generate in %[1]s/main", outside.Path, edit.culprit)
			out := m.MustGo("run", "-ldflags=-s", "./main")
			require.Contains(t, out, "rule: "+refusal+"\n")
			require.Contains(t, out, "column: "+refusal+" [8]\n")
		})
	}

	t.Run("other edits need no generation", func(t *testing.T) {
		testmode.Exhaustive(t)
		m.Edit("main/main.go", "Rate: 3", "Rate: 4")
		m.Write("main/rule.go", strings.ReplaceAll(m.Read("main/rule.go"), "\n", "\r\n"))
		require.Contains(t, m.MustGo("run", "-ldflags=-s", "./main"), "rule: size 27, compiled true\n")
	})

	t.Run("generating again takes the edit up", func(t *testing.T) {
		testmode.Exhaustive(t)
		m.Edit("main/helper.go", "x / 2", "x / 4")
		m.MustGo("generate", "./shapes", "./main")
		require.Contains(t, m.MustGo("run", "-ldflags=-s", "./main"), "column: <nil> [2]\n")
	})
}
