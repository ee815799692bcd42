package programs_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/fuzz/programs"
	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

var (
	first = flag.Uint64("first", 0, "the seed of the first random program")
	count = flag.Int("programs", testmode.Size(4, 48), "the number of random programs")
	keep  = flag.String("keep", "", "a folder for the modules of programs that fail")
)

// batch is the number of programs in one package, which share the cost of loading and linking.
const batch = 200

// check generates a module's kernels, and runs the tests that come with them. It returns how many kernels passed.
func check(t *testing.T, m *outside.Module, run string) int {
	t.Cleanup(func() {
		if t.Failed() && *keep != "" {
			require.NoError(t, os.CopyFS(filepath.Join(*keep, filepath.Base(t.Name())), os.DirFS(m.Dir)))
		}
	})
	require.NoError(t, gen.Generate(m.Dir, gen.Options{}))
	// Inlining and debugging information would take half of the time.
	out, err := m.Go("test", "-v", "-vet=off", "-timeout=0", "-gcflags=-l -dwarf=false", "-ldflags=-w", "-run", run)
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(out)), func(line string) bool {
		return strings.HasPrefix(line, "===") || strings.Contains(line, "--- PASS")
	})
	if err != nil {
		t.Errorf("%v\n%s", err, strings.Join(lines, ""))
	}
	return strings.Count(out, "\n--- PASS: Fuzz")
}

func TestRandomPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	t.Setenv("SHOAL_TEST_SKIP_UNTESTED", "1") // A few programs fail for every input. They are counted below.
	t.Setenv("SHOAL_TEST_EXHAUSTIVE", "")     // More programs find more than more inputs do.
	passed := 0
	for done := 0; done < *count; done += batch {
		seed := *first + uint64(done)
		t.Run(fmt.Sprint("from", seed), func(t *testing.T) {
			m := outside.New(t)
			for name, text := range programs.Files(seed, min(batch, *count-done)) {
				m.Write(name, text)
			}
			passed += check(t, m, ".")
		})
	}
	t.Logf("%d of %d programs ran to their end and agreed", passed, *count)
	require.GreaterOrEqual(t, passed, *count*9/10, "too many programs fail for every input")
}

func ExampleFiles() {
	fmt.Println(slices.Sorted(maps.Keys(programs.Files(7, 2))))
	// Output: [library.go program7.go program8.go]
}

// TestCases runs the kernels that were written on purpose, and those that once showed a fault in the compiler.
func TestCases(t *testing.T) {
	testmode.Exhaustive(t)
	m := outside.New(t)
	m.Copy(".", "testdata/cases")
	passed := check(t, m, "/^seed#1?[0-9]$") // Every length and alignment, but only 20 worlds.
	require.Equal(t, strings.Count(m.Read("shoal_gen_test.go"), "\nfunc Fuzz"), passed)
}

func TestProgramsAreWellTyped(t *testing.T) {
	m := outside.New(t)
	for name, text := range programs.Files(*first, max(*count, testmode.Size(20, 200))) {
		m.Write(name, text)
	}
	loaded, err := packages.Load(&packages.Config{Dir: m.Dir, Mode: packages.LoadSyntax}, ".")
	require.NoError(t, err)
	require.Empty(t, loaded[0].Errors)
}
