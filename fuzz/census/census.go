// Package census lists the assembly routines of a checkout, each with the fuzz targets that run it.
//
//	List them    Take
package census

import (
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Routine is a function in an assembly file.
type Routine struct {
	Name, File string
	// Lines holds its text, from line First of the file on.
	Lines   []string
	First   int
	Targets []Target
	// Tests are the ordinary tests that reach a hand-scheduled routine as its targets do.
	Tests []Target
}

// GeneratedPrefix starts the name of each fuzz target that shoalgen writes.
const GeneratedPrefix = "FuzzShoal_"

// Target is a fuzz target or a test, in the package of a folder.
type Target struct{ Dir, Name string }

var (
	textLine     = regexp.MustCompile(`^TEXT ·?([^(]+)\(SB\)`)
	compiledName = regexp.MustCompile(`^shoal(?:Locator)?AVX\d+_(.+)`)
)

// Take searches all modules under root. A compiled kernel's target is the one that shoalgen wrote for it. Any other
// routine's are those in its own package, or in root's package fuzz, that reach it through those two packages alone.
func Take(root string) ([]Routine, error) {
	var all []Routine
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != root && (entry.Name() == "testdata" || entry.Name()[0] == '.'),
			name == filepath.Join(root, "internal", "trial"): // Its assembly is a part of the tests.
			return fs.SkipDir
		case filepath.Ext(name) != ".s":
			return nil
		}
		routines, err := read(name)
		all = append(all, routines...)
		return err
	})
	graphs := map[string]*graph{}
	for i := 0; i < len(all) && err == nil; i++ {
		r, dir := &all[i], filepath.Dir(all[i].File)
		if kernel := compiledName.FindStringSubmatch(r.Name); kernel != nil {
			// A missing test file means no target, which is for the caller to report.
			if tests, _ := os.ReadFile(filepath.Join(dir, "shoal_gen_test.go")); strings.Contains(string(tests), "func "+GeneratedPrefix+kernel[1]+"(") {
				r.Targets = []Target{{dir, GeneratedPrefix + kernel[1]}}
			}
			continue
		}
		if graphs[dir] == nil {
			if graphs[dir], err = load(dir, filepath.Join(root, "fuzz")); err != nil {
				break
			}
		}
		for _, target := range graphs[dir].targets(r.Name) {
			if strings.HasPrefix(target.Name, "Fuzz") {
				r.Targets = append(r.Targets, target)
			} else {
				r.Tests = append(r.Tests, target)
			}
		}
	}
	return all, err
}

func read(file string) (routines []Routine, err error) {
	text, err := os.ReadFile(file)
	for i, line := range strings.Split(string(text), "\n") {
		if match := textLine.FindStringSubmatch(line); match != nil {
			routines = append(routines, Routine{Name: match[1], File: file, First: i + 1})
		}
		if n := len(routines); n > 0 {
			routines[n-1].Lines = append(routines[n-1].Lines, line)
		}
	}
	return routines, err
}

// graph says which functions mention which, by their full names.
type graph struct {
	path    string // Of the package with the assembly.
	callers map[string][]string
	entries map[string]Target
}

func load(dir, fuzz string) (*graph, error) {
	loaded, err := packages.Load(&packages.Config{
		Dir: dir, Tests: true, Env: append(os.Environ(), "GOARCH=amd64"), BuildFlags: []string{"-tags="},
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
	}, dir, fuzz)
	if err != nil {
		return nil, err
	}
	g := &graph{callers: map[string][]string{}, entries: map[string]Target{}}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("loading %s: %w", pkg.ID, pkg.Errors[0])
		}
		if pkg.Dir == dir && pkg.ID == pkg.PkgPath && pkg.Name != "main" {
			g.path = pkg.PkgPath
		}
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					g.add(pkg, fn)
				}
			}
		}
	}
	return g, nil
}

func (g *graph) add(pkg *packages.Package, decl *ast.FuncDecl) {
	caller := pkg.TypesInfo.Defs[decl.Name].(*types.Func).FullName()
	if decl.Recv == nil && (strings.HasPrefix(decl.Name.Name, "Fuzz") || strings.HasPrefix(decl.Name.Name, "Test")) {
		g.entries[caller] = Target{pkg.Dir, decl.Name.Name}
	}
	ast.Inspect(decl, func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		if fn, ok := pkg.TypesInfo.Uses[name].(*types.Func); ok {
			g.callers[fn.Origin().FullName()] = append(g.callers[fn.Origin().FullName()], caller)
		}
		return true
	})
}

func (g *graph) targets(routine string) (targets []Target) {
	reached := []string{g.path + "." + routine}
	for i := 0; i < len(reached); i++ {
		if target, ok := g.entries[reached[i]]; ok {
			targets = append(targets, target)
		}
		for _, caller := range g.callers[reached[i]] {
			if !slices.Contains(reached, caller) {
				reached = append(reached, caller)
			}
		}
	}
	return targets
}
