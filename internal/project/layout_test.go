package project

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/internal/outside"
)

const (
	module           = "github.com/shoal/shoal"
	forGeneratedCode = module + "/asm/shoalimpl"
)

// order lists the folders from the top. Imports point down only. A package under internal may stand at any height below
// cli, which the compiler's refusal of cycles keeps in order.
var order = strings.Fields("bench fuzz cmd gen models cli layer deferred space agents messaging step parallel rng kernels asm kerneltest")

func load(t *testing.T, patterns ...string) []*packages.Package {
	loaded, err := packages.Load(&packages.Config{
		Dir: outside.Checkout(t), Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}, patterns...)
	require.NoError(t, err)
	require.NotEmpty(t, loaded)
	return loaded
}

// folder returns the top folder of one of shoal's packages, or "".
func folder(path string) string {
	rest, ok := strings.CutPrefix(path, module+"/")
	if !ok {
		return ""
	}
	top, _, _ := strings.Cut(rest, "/")
	return top
}

// isPublic reports whether a package is for users to call, unlike commands, scaffolding and shoal's own parts.
func isPublic(pkg *packages.Package) bool {
	return pkg.Name != "main" && pkg.PkgPath != forGeneratedCode && !regexp.MustCompile(`/(internal|fuzz|models$)`).MatchString(pkg.PkgPath)
}

func TestImportsPointDown(t *testing.T) {
	for _, pkg := range load(t, "./...") {
		from := folder(pkg.PkgPath)
		require.Contains(t, append(order, "internal"), from)
		for path := range pkg.Imports {
			switch to := folder(path); {
			case strings.Contains(path, "/avo"):
				assert.Equal(t, "gen", from, "%s imports avo", pkg.PkgPath)
			case to == "", to == from:
			case from == "gen" && strings.HasSuffix(path, "/internal/slot"): // The compiler writes the paths that the engine follows.
			case from == "gen":
				assert.Contains(t, []string{forGeneratedCode, module + "/internal/slot"}, path, "%s reads the rest of shoal as source", pkg.PkgPath)
			case from == "models" && strings.Contains(path, "internal"):
				assert.Fail(t, "models use the public API", "%s imports %s", pkg.PkgPath, path)
			case to == "internal":
			case from == "internal":
				assert.Greater(t, slices.Index(order, to), slices.Index(order, "cli"), "%s imports %s", pkg.PkgPath, path)
			default:
				assert.Less(t, slices.Index(order, from), slices.Index(order, to), "%s imports %s", pkg.PkgPath, path)
			}
		}
	}
}

func TestModelsLeaveShoalimplToGeneratedCode(t *testing.T) {
	for _, pkg := range load(t, "./models/...") {
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.ParseComments)
			require.NoError(t, err)
			for _, spec := range file.Imports {
				if spec.Path.Value == strconv.Quote(forGeneratedCode) {
					assert.True(t, ast.IsGenerated(file), "%s imports shoalimpl", name)
				}
			}
		}
	}
}

func TestTheEngineStaysOutOfThePublicAPI(t *testing.T) {
	for name, most := range map[string]int{"asm": 15, "step": 25} {
		summary, err := exec.Command("go", "doc", "-short", module+"/"+name).Output()
		require.NoError(t, err)
		require.NotEmpty(t, summary)
		assert.LessOrEqual(t, strings.Count(string(summary), "\n"), most, "go doc -short ./%s:\n%s", name, summary)
	}
}

func TestLibrariesLinkOnlyCPUIDAndSys(t *testing.T) {
	var libraries []string
	for _, top := range order[slices.Index(order, "cli")+1:] {
		libraries = append(libraries, "./"+top)
	}
	for pkg := range packages.Postorder(load(t, libraries...)) {
		if pkg.Module != nil {
			assert.Contains(t, []string{module, "github.com/klauspost/cpuid/v2", "golang.org/x/sys"}, pkg.Module.Path, pkg.PkgPath)
		}
	}
}

func TestPackagesAreDocumented(t *testing.T) {
	for _, pkg := range load(t, "./...") {
		names, err := filepath.Glob(filepath.Join(pkg.Dir, "*.go"))
		require.NoError(t, err)
		documented, runnable := false, false
		for _, name := range names {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
			require.NoError(t, err)
			documented = documented || file.Doc != nil
			runnable = runnable || slices.ContainsFunc(doc.Examples(file), func(e *doc.Example) bool { return e.Output != "" })
		}
		assert.True(t, documented, "%s has no doc comment", pkg.PkgPath)
		// An example cannot make the *testing.T that a package for tests takes.
		if isPublic(pkg) && !strings.HasSuffix(pkg.Name, "test") {
			assert.True(t, runnable, "%s has no runnable example", pkg.PkgPath)
		}
	}
}
