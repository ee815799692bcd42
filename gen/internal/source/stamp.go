package source

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"hash/fnv"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Impl is the package that generated code imports.
const Impl = Module + "/asm/shoalimpl"

// DigestFunc is the function that the generator gives a package with shared files.
const DigestFunc = "ShoalDigest"

var sharedLine = regexp.MustCompile(`(?m)^//shoal:shared\r?$`)

// isShared tells whether a file offers its declarations to the kernels of other packages.
func isShared(text []byte) bool {
	return bytes.Contains(text, []byte("//shoal:shared")) && sharedLine.Match(text)
}

// libraryFolders hold the code that shoalimpl.Version stands for.
var libraryFolders = []string{"asm", "deferred", "internal", "kernels", "messaging", "rng", "step"}

// IsLibrary tells whether a package is one of shoal's own whose code kernels may inline.
func IsLibrary(pkg *packages.Package) bool {
	folder, ok := strings.CutPrefix(pkg.PkgPath, Module+"/")
	top, _, _ := strings.Cut(folder, "/")
	return ok && slices.Contains(libraryFolders, top)
}

// LibraryVersion hashes the shared files of the shoal module at root.
func LibraryVersion(root string, abi int) (string, error) {
	var files []string
	for _, folder := range libraryFolders {
		err := filepath.WalkDir(filepath.Join(root, folder), func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			shared, err := SharedFiles(dir)
			files = append(files, shared...)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	digest, err := Digest(files)
	return fmt.Sprint(abi, "-", digest), err
}

// SharedFiles lists the files in dir that are marked //shoal:shared, in order of name.
func SharedFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if isShared(text) {
			files = append(files, name)
		}
	}
	return files, nil
}

// Digest gives what shoalimpl.Digest will, at run time, for the same files.
func Digest(files []string) (string, error) {
	h := fnv.New64a()
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			return "", err
		}
		h.Write(bytes.ReplaceAll(text, []byte("\r"), nil))
	}
	return fmt.Sprintf("%016x", h.Sum64()), nil
}

// Origins is where kernels came from: what the guard against stale code must watch.
type Origins struct {
	Files    []string            // Of the root package, in order of name.
	Packages []*packages.Package // Others, all of whose shared files are watched; in order of path.
}

// Trace follows the objects that kernels used to all the declarations behind them.
func (p *Program) Trace(used []types.Object) (Origins, error) {
	t := tracer{Program: p, seen: map[ast.Decl]bool{}, files: map[string]bool{}, others: map[string]*packages.Package{}}
	for _, obj := range used {
		t.follow(obj, true)
	}
	origins := Origins{Files: slices.Sorted(maps.Keys(t.files))}
	for _, path := range slices.Sorted(maps.Keys(t.others)) {
		origins.Packages = append(origins.Packages, t.others[path])
	}
	return origins, t.err
}

type tracer struct {
	*Program
	seen   map[ast.Decl]bool
	files  map[string]bool
	others map[string]*packages.Package
	err    error
}

// follow watches obj's declaration. One that is only mentioned, like the type of a field that no kernel reads, need not be shared.
func (t *tracer) follow(obj types.Object, needed bool) {
	decl, ok := t.DeclOf(obj)
	if !ok || t.seen[decl.Node] || decl.Package.Module == nil {
		return
	}
	file := t.Fset.Position(decl.File.Package).Filename
	_, isConst := obj.(*types.Const)
	switch shared := t.lines[file] != nil; {
	case decl.Package == t.Root:
		t.files[file] = true
	case IsLibrary(decl.Package):
		return
	case shared && decl.Package.Types.Scope().Lookup(DigestFunc) != nil:
		t.others[decl.Package.PkgPath] = decl.Package
	case (needed || isConst) && t.err == nil:
		t.err = t.Refuse(obj.Pos(), Unshared(obj))
		return
	default:
		return
	}
	t.seen[decl.Node] = true
	ast.Inspect(decl.Node, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			t.follow(decl.Package.TypesInfo.Uses[name], false)
		}
		return true
	})
}

// Unshared explains why a kernel cannot use an object of another package.
func Unshared(obj types.Object) string {
	return fmt.Sprintf("%s.%s is not shared, so an edit to it would go unnoticed: put the line //shoal:shared in its file "+
		"and run shoalgen in its package, or copy it beside the kernel", obj.Pkg().Name(), obj.Name())
}
