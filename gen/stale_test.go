package gen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

// Each archive of testdata/stale holds a program, and under "after/" the edit that changes what its kernel means.
// Its comment is a pattern for the message, then any of the lines "quick" and "flags: ...".
func TestAnEditOutsideTheKernelsFilesIsNoticed(t *testing.T) {
	names, err := filepath.Glob("testdata/stale/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			require.NoError(t, err)
			lines := strings.Split(string(archive.Comment), "\n")
			if !slices.Contains(lines, "quick") {
				testmode.Exhaustive(t)
			}
			_, flags, _ := strings.Cut(string(archive.Comment), "flags: ")
			t.Parallel()
			p := newProgram(t)
			write := func(wanted bool) {
				for _, file := range archive.Files {
					if name, after := strings.CutPrefix(file.Name, "after/"); after == wanted {
						p.Write(name, string(file.Data))
					}
				}
			}
			write(false)
			p.generate()
			var before string
			if testmode.IsExhaustive() {
				before = p.requireCurrent()
			}
			write(true)
			p.requireRefused(lines[0], strings.Fields(flags)...)
			if !testmode.IsExhaustive() {
				return
			}
			if p.generateHelpers() {
				p.requireRefused("stale|"+lines[0], strings.Fields(flags)...)
			}
			require.NotEqual(t, before, p.regenerated(strings.Fields(flags)))
		})
	}
}

const (
	halves  = "package main\n\nfunc change(x float32) float32 { return x / 2 }\n"
	doubles = "package main\n\nfunc change(x float32) float32 { return x * 2 }\n"
)

func TestAssemblyOlderThanItsGoIsRefused(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("this build has no assembly")
	}
	t.Parallel()
	p := newProgram(t)
	p.Write("change.go", halves)
	p.generate()
	older := p.Read("shoal_gen_amd64.s")
	p.Write("change.go", doubles)
	p.generate()
	p.Write("shoal_gen_amd64.s", older)
	p.requireRefused("stale: its assembly and its Go were not written together; run go generate in " + outside.Path)
}

// The version changes with the compiler: see TestVersionFollowsWhatShapesGeneratedCode.
func TestCodeOfAnotherCompilerIsRefused(t *testing.T) {
	testmode.Exhaustive(t)
	t.Parallel()
	p := newProgram(t)
	p.Write("change.go", halves)
	p.generate()
	p.Edit("shoal_gen.go", shoalimpl.Version, "3-0123456789abcdef")
	p.requireRefused("stale: it was made for another version of shoal; run go generate in " + outside.Path)
}

// This takes the whole way that a fix takes: shoal is edited and regenerated, and the modeller's code is not.
func TestAFixToTheCompilerMakesCodeStale(t *testing.T) {
	testmode.Exhaustive(t)
	t.Parallel()
	p := newProgram(t)
	p.Write("change.go", halves)
	p.generate()

	checkout := outside.Checkout(t)
	for _, folder := range []string{"asm", "cmd/shoalgen", "deferred", "gen", "internal", "kernels", "messaging", "parallel", "rng", "step"} {
		p.Copy("shoal/"+folder, filepath.Join(checkout, folder))
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(checkout, name))
		require.NoError(t, err)
		p.Write("shoal/"+name, string(text))
	}
	p.MustGo("mod", "edit", "-replace=github.com/shoal/shoal=./shoal")
	p.requireCurrent()
	p.Edit("shoal/gen/internal/front/integer.go", " == ", " != ")
	p.MustGo("-C", "shoal", "generate", "./asm/...")
	p.requireRefused("stale: it was made for another version of shoal")
}

func TestCodeOfTheFirstReleaseIsRefusedAndReplaced(t *testing.T) {
	testmode.Exhaustive(t)
	t.Parallel()
	p := newProgram(t)
	archive, err := txtar.ParseFile("testdata/released.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		p.Write(file.Name, string(file.Data))
	}
	p.requireRefused(`shoal_gen\S*\.go:\d+:\d+: undefined: asm\.`)
	// The command comes first, as with go generate ./..., while its helpers still have the old code beside them.
	require.NoError(t, gen.Generate(p.Dir, gen.Options{}))
	require.NoError(t, gen.Generate(filepath.Join(p.Dir, "lib"), gen.Options{}))
	require.Equal(t, "agree on 4\n", p.requireCurrent())
}

func TestAFileThatHasMovedIsMendedByGoGenerate(t *testing.T) {
	testmode.Exhaustive(t)
	t.Parallel()
	p := newProgram(t)
	p.Write("change.go", halves)
	p.generate()
	require.NoError(t, os.Rename(filepath.Join(p.Dir, "change.go"), filepath.Join(p.Dir, "moved.go")))
	p.requireRefused(`shoal_gen.go:\d+:\d+: pattern change.go: no matching files`)
	p.MustGo("generate")
	p.requireCurrent()
}

func TestSourceThatIsNotEmbeddedIsStillWatched(t *testing.T) {
	for name, place := range map[string]func(p *program) (edited string){
		"a symbolic link": func(p *program) string {
			p.Write("elsewhere/change.txt", halves)
			if err := os.Symlink("elsewhere/change.txt", filepath.Join(p.Dir, "change.go")); err != nil {
				p.t.Skip(err)
			}
			return "elsewhere/change.txt"
		},
		"a name that is a pattern": func(p *program) string {
			testmode.Exhaustive(p.t)
			p.Write("change[1].go", halves)
			return "change[1].go"
		},
		"nosource": func(p *program) string {
			testmode.Exhaustive(p.t)
			p.options.NoSource = true
			p.Write("change.go", halves)
			return "change.go"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProgram(t)
			edited := place(p)
			p.generate()
			p.MustGo("build", "-ldflags=-s", "-o", "built.exe")
			p.Write(edited, doubles)
			// A program that was built before the edit is still true to its own source.
			out, err := exec.Command(filepath.Join(p.Dir, "built.exe")).CombinedOutput()
			require.NoError(t, err, string(out))
			require.Equal(t, "agree on 4\n", string(out))
			const refusal = "stale: the source of " + outside.Path + " has changed"
			p.requireRefused(refusal)
			if testmode.IsExhaustive() {
				p.requireRefused(refusal) // Now go run finds the program in its cache.
				p.requireRefused(refusal, "-trimpath")
				out, err := p.Go("test", "-ldflags=-s")
				require.Error(t, err, out)
				require.Contains(t, out, refusal)
			}
		})
	}
}

// Go folds these to constants, so the kernel would keep the old number when the other package changes.
func TestASizeThatNothingWatchesIsRefused(t *testing.T) {
	for _, c := range []struct{ size, culprit string }{
		{"len(Own{}.Row)", "lib.Pair"},
		{"len(lib.Table)", "lib.Table"},
		{"unsafe.Sizeof(Holder{})", "lib.Pair"},
		{"unsafe.Offsetof(Holder{}.last)", "lib.Pair"},
	} {
		t.Run(c.size, func(t *testing.T) {
			testmode.Exhaustive(t)
			t.Parallel()
			p := newProgram(t)
			p.Write("lib/lib.go", "package lib\n\ntype Pair struct{ Row [2]float32 }\n\nvar Table [3]float32\n")
			p.Write("change.go", `package main

import (
	"unsafe"

	"example.com/model/lib"
)

var _ unsafe.Pointer

type Own struct{ *lib.Pair }

type Holder struct {
	pairs [2]lib.Pair
	last  int32
}

func change(x float32) float32 { return x * float32(`+c.size+`) }
`)
			require.ErrorContains(t, gen.Generate(p.Dir, gen.Options{}), c.culprit+" is not shared")
		})
	}
}
