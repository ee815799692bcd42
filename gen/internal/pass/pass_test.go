package pass

import (
	"flag"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/gen/internal/front"
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/source"
)

var update = flag.Bool("update", false, "rewrite the golden listings")

type pass = func(*ir.Func) *ir.Func

// cases gives, for each file, the passes that prepare its kernel in testdata, and last the file's own.
var cases = map[string][]pass{
	"stream":     {Prune, pruned(Hoist), pruned(Stream)},
	"locate":     {Prune, func(f *ir.Func) *ir.Func { return Locate(f, 2) }},
	"pair":       {Prune, pruned(Flatten), pruned(Hoist), Seal, func(f *ir.Func) *ir.Func { return Pair(f, Target{Registers: 32}) }},
	"prune":      {Prune},
	"pass":       {Prune, Hoist},
	"flatten":    {Prune, Flatten},
	"seal":       {Prune, Seal},
	"fuse":       {Prune, Flatten, pruned(Fuse)},
	"maskadds":   {Prune, Flatten, pruned(MaskAdds)},
	"scalar":     {Prune, Seal, pruned(Scalar)},
	"commute":    {Prune, pruned(Flatten), pruned(Hoist), Seal, pruned(Commute)},
	"compact":    {Prune, pruned(Flatten), pruned(Hoist), Seal, pruned(Compact)},
	"interleave": {Prune, Hoist, func(f *ir.Func) *ir.Func { return Interleave(f, Target{Registers: 16}) }},
}

func pruned(p pass) pass { return func(f *ir.Func) *ir.Func { return Prune(p(f)) } }

func translate(t *testing.T, prog *source.Program, name string) *ir.Func {
	kernel, obj := front.Column, prog.Root.Types.Scope().Lookup(name)
	require.NotNil(t, obj, "testdata has no kernel %s", name)
	if rule, ok := obj.Type().(*types.Named); ok {
		kernel, obj = front.Rule, rule.Method(0)
	}
	k, err := kernel(prog, obj.(*types.Func))
	require.NoError(t, err)
	return k.Func
}

func TestGolden(t *testing.T) {
	prog, err := source.Load("testdata")
	require.NoError(t, err)
	files, err := filepath.Glob("*.go")
	require.NoError(t, err)
	for _, file := range files {
		name := strings.TrimSuffix(file, ".go")
		if strings.Contains(name, "_") {
			continue // A test, or a part of another file's pass.
		}
		t.Run(name, func(t *testing.T) {
			require.Contains(t, cases, name, "each pass needs a case")
			f, before := translate(t, prog, name), ""
			for _, p := range cases[name] {
				before = f.String()
				f = p(f)
			}
			require.NotEqual(t, before, f.String(), "the pass found nothing to do")
			golden, got := filepath.Join("testdata", name+".golden"), "before:\n"+before+"\nafter:\n"+f.String()
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(got), 0o666))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			require.Equal(t, string(want), got, "if the change is meant, run this test with -update")
		})
	}
}
