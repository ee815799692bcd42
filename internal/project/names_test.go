package project

import (
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/internal/outside"
)

// standard lists the standard packages whose names the manual shows.
var standard = strings.Fields("context errors fmt log math math/bits math/rand/v2 sync time unsafe")

// foreign lists the words in the manual that look like names of shoal's, but belong to another tool or to the reader's code.
var foreign = strings.Fields("Agent Entity Indexed Lattice MaxArraySize NoError Properties Try Young")

var (
	dottedName = regexp.MustCompile(`\w+(\.\w+)*`)
	// A word in capitals is a placeholder or an environment variable.
	exportedName = regexp.MustCompile(`^[A-Z]\w*[a-z]\w*$`)
	notCode      = regexp.MustCompile(`//.*|"[^"\n]*"`)
	functionName = regexp.MustCompile(`^func (\w+)`)
)

// api holds what a user can name.
type api struct {
	scopes map[string]*types.Scope // By the name of shoal's package.
	names  map[string]bool         // Of everything exported, with methods and fields.
}

func loadAPI(t *testing.T) api {
	patterns := slices.Clone(standard)
	for _, pkg := range load(t, "./...") {
		if isPublic(pkg) {
			patterns = append(patterns, pkg.PkgPath)
		}
	}
	loaded, err := packages.Load(&packages.Config{Dir: outside.Checkout(t), Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	require.NoError(t, err)
	a := api{map[string]*types.Scope{}, map[string]bool{}}
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
		scope := pkg.Types.Scope()
		if folder(pkg.PkgPath) != "" {
			a.scopes[pkg.Name] = scope
		}
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Exported() {
				a.names[name] = true
				for _, member := range members(object.Type()) {
					a.names[member] = true
				}
			}
		}
	}
	return a
}

// members returns the names of a type's methods and fields.
func members(of types.Type) (names []string) {
	if pointer, ok := of.(*types.Pointer); ok {
		of = pointer.Elem()
	}
	for _, receiver := range []types.Type{of, types.NewPointer(of)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			names = append(names, method.Obj().Name())
		}
	}
	if structure, ok := of.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			names = append(names, field.Name())
			if field.Embedded() {
				names = append(names, members(field.Type())...)
			}
		}
	}
	return names
}

// missing returns the names that a page shows and that do not exist. A name after one of shoal's packages must be in that
// package. Any other must be somewhere in the API, or be the example's own.
func (a api) missing(page string) (names []string) {
	own := slices.Clone(foreign)
	var shown []string
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == "go" {
			code := notCode.ReplaceAllString(block[2], "")
			for _, name := range dottedName.FindAllString(code, -1) {
				if strings.Contains(name, ".") {
					shown = append(shown, name)
				} else {
					own = append(own, name)
				}
			}
		}
	}
	for _, span := range codeSpan.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		if !strings.HasPrefix(span[1], "go test") {
			own = append(own, functionName.FindStringSubmatch(span[1])...)
			shown = append(shown, dottedName.FindAllString(notCode.ReplaceAllString(span[1], ""), -1)...)
		}
	}
	for _, name := range shown {
		if !a.has(strings.Split(name, "."), own) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (a api) has(parts, own []string) bool {
	if scope := a.scopes[parts[0]]; scope != nil && len(parts) > 1 && exportedName.MatchString(parts[1]) && !slices.Contains(own, parts[0]) {
		object := scope.Lookup(parts[1])
		return object != nil && (len(parts) == 2 || slices.Contains(members(object.Type()), parts[2]))
	}
	if len(parts) > 1 && (parts[0] == "r" || parts[0] == "a") { // A field of the reader's rule or agent comes next.
		parts = parts[2:]
	}
	return !slices.ContainsFunc(parts, func(part string) bool {
		return exportedName.MatchString(part) && !a.names[part] && !slices.Contains(own, part)
	})
}

// userManual returns the pages that are for users. It drops the columns in which terms.md shows other frameworks' names.
func userManual(texts map[string]string) map[string]string {
	for _, name := range []string{"CHANGELOG.md", "bench/README.md", "docs/architecture.md", "docs/testing.md"} {
		delete(texts, name)
	}
	texts["docs/terms.md"] = regexp.MustCompile(`(?m)^(\|[^|]*)\|.*`).ReplaceAllString(texts["docs/terms.md"], "$1")
	return texts
}

func TestEveryNameInTheUserManualExists(t *testing.T) {
	a := loadAPI(t)
	for name, text := range userManual(pages(t, outside.Checkout(t))) {
		assert.Empty(t, a.missing(text), "%s shows names that do not exist; list those that are not shoal's in foreign", name)
	}

	const wrong = "`layer.Each`, `agents.Each`, `layer.Simulation.Run`, `layer.Simulation.Near`, `Nearly(x)` and `Mine`\n" +
		"```go\ntype Mine struct{ Speed float32 }\nm.Speed = c.Float32() + c.Float16() + kernels.Gamma(1)\n```"
	assert.ElementsMatch(t, []string{"agents.Each", "layer.Simulation.Near", "Nearly", "c.Float16", "kernels.Gamma"}, a.missing(wrong))
}
