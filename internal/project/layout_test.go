package project

import (
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/internal/outside"
)

const module = "github.com/shoal/shoal"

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

func TestImportsPointDown(t *testing.T) {
	for _, pkg := range load(t, "./...") {
		from := folder(pkg.PkgPath)
		require.Contains(t, append(order, "internal"), from)
		for path := range pkg.Imports {
			switch to := folder(path); {
			case strings.Contains(path, "/avo"):
				assert.Equal(t, "gen", from, "%s imports avo", pkg.PkgPath)
			case to == "", to == from:
			case from == "gen":
				assert.Fail(t, "the generator reads shoal as source", "%s imports %s", pkg.PkgPath, path)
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

func TestLibraryLinksLittle(t *testing.T) {
	for pkg := range packages.Postorder(load(t, "./messaging", "./kernels", "./layer", "./space")) {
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
		// Commands, the compiler's parts and test scaffolding are not for users to call.
		if pkg.Name != "main" && !regexp.MustCompile(`/(internal|fuzz|gen/|models$|shoalimpl$)|test$`).MatchString(pkg.PkgPath) {
			assert.True(t, runnable, "%s has no runnable example", pkg.PkgPath)
		}
	}
}

func TestLinksInTheManualResolve(t *testing.T) {
	root := outside.Checkout(t)
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	readme, err := os.ReadFile(filepath.Join(root, "README.md"))
	require.NoError(t, err)
	for _, page := range pages {
		assert.Contains(t, string(readme), "(docs/"+filepath.Base(page), "the README lists every page")
	}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAll(text, nil)
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)[)#]`).FindAllSubmatch(prose, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1])))
			assert.NoError(t, err, page)
		}
	}
}
