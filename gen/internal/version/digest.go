package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/gen/internal/source"
	"github.com/shoal/shoal/internal/slot"
)

// compute returns the version of the checkout that holds dir, with the text of some files replaced.
func compute(dir string, overlay map[string][]byte) (string, error) {
	c, err := load(dir, overlay)
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	for _, pkg := range c.compiler {
		for _, name := range slices.Concat(pkg.GoFiles, pkg.EmbedFiles) {
			if text := c.texts[name]; !bytes.HasPrefix(text, []byte(source.Header)) {
				writeTokens(digest, text, nil)
			}
		}
	}
	slots := slotsOf(c.library)
	for _, pkg := range c.library {
		for _, file := range pkg.Syntax {
			if text := c.texts[pkg.Fset.File(file.FileStart).Name()]; source.HasSharedLine(text) {
				writeShared(digest, pkg.TypesInfo, file, text, slots)
			}
		}
		writeExports(digest, pkg.Types)
	}
	return fmt.Sprintf("%d-%.8x", shoalimpl.ABI, digest.Sum(nil)), nil
}

// checkout holds shoal's packages, in order of path.
type checkout struct {
	compiler []*packages.Package // Package gen and what it imports.
	library  []*packages.Package // Those with shared files and what they import, with types.
	texts    map[string][]byte
}

func load(dir string, overlay map[string][]byte) (*checkout, error) {
	config := &packages.Config{
		Dir: dir, Env: source.Env(), Overlay: overlay,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedEmbedFiles | packages.NeedImports | packages.NeedDeps,
	}
	all, err := packages.Load(config, source.Module+"/...")
	if err != nil {
		return nil, err
	}
	c := &checkout{texts: map[string][]byte{}}
	sharing := map[string]bool{}
	for _, pkg := range all {
		if pkg.PkgPath == source.Module+"/gen" {
			c.compiler = withImports(pkg)
		}
		for _, name := range slices.Concat(pkg.GoFiles, pkg.EmbedFiles) {
			if c.texts[name] = overlay[name]; c.texts[name] == nil {
				if c.texts[name], err = os.ReadFile(name); err != nil {
					return nil, err
				}
			}
			if source.HasSharedLine(c.texts[name]) {
				sharing[pkg.PkgPath] = true
			}
		}
	}
	if c.compiler == nil {
		return nil, fmt.Errorf("%s is not in a checkout of shoal", dir)
	}
	// Type errors are no reason to fail: generated files are out of date until the version is written.
	config.Mode = packages.LoadAllSyntax
	config.ParseFile = func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
		return source.Parse(fset, name, text, source.HasSharedLine(text))
	}
	typed, err := packages.Load(config, slices.Collect(maps.Keys(sharing))...)
	c.library = withImports(typed...)
	return c, err
}

func withImports(roots ...*packages.Package) (own []*packages.Package) {
	for pkg := range packages.Postorder(roots) {
		if strings.HasPrefix(pkg.PkgPath, source.Module+"/") {
			own = append(own, pkg)
		}
	}
	slices.SortFunc(own, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return own
}

// writeTokens writes Go without its comments and spacing. It replaces the tokens at some offsets.
func writeTokens(w io.Writer, text []byte, replaced map[int]string) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, text, nil, 0)
	for pos, kind, literal := s.Scan(); kind != token.EOF; pos, kind, literal = s.Scan() {
		if other, ok := replaced[file.Offset(pos)]; ok {
			literal = other
		}
		fmt.Fprintf(w, "%s %q\n", kind, literal)
	}
}

// slotsOf finds the slots that private fields declare, by the position of each field's name.
func slotsOf(library []*packages.Package) map[token.Pos]string {
	slots := map[token.Pos]string{}
	for _, pkg := range library {
		for _, typed := range pkg.TypesInfo.Types {
			if s, ok := typed.Type.(*types.Struct); ok {
				for i := range s.NumFields() {
					if name := reflect.StructTag(s.Tag(i)).Get(slot.Tag); name != "" {
						slots[s.Field(i).Pos()] = slot.Mark + name
					}
				}
			}
		}
	}
	return slots
}

// writeShared writes a shared file as the compiler reads it: with slots for private fields, so that those can be renamed,
// and with the constants and the types of the numbers that other files declare.
func writeShared(w io.Writer, info *types.Info, file *ast.File, text []byte, slots map[token.Pos]string) {
	replaced := map[int]string{}
	for node := range ast.Preorder(file) {
		if name, ok := node.(*ast.Ident); ok && info.ObjectOf(name) != nil && slots[info.ObjectOf(name).Pos()] != "" {
			replaced[int(name.Pos()-file.FileStart)] = slots[info.ObjectOf(name).Pos()]
		}
		if e, ok := node.(ast.Expr); ok && info.Types[e].Type != nil {
			fmt.Fprintln(w, shape(info.Types[e].Type))
			if value := info.Types[e].Value; value != nil {
				fmt.Fprintln(w, value.ExactString())
			}
		}
	}
	writeTokens(w, text, replaced)
}

// writeExports writes the constants and types that a kernel may take from a public package without calling anything.
func writeExports(w io.Writer, pkg *types.Package) {
	if source.IsInternal(pkg) || pkg.Path() == source.Impl {
		return
	}
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			if obj.Exported() {
				fmt.Fprintln(w, obj, obj.Val().ExactString())
			}
		case *types.TypeName:
			if text := shape(obj.Type()); obj.Exported() && text != "" {
				fmt.Fprintln(w, name, text)
			}
		}
	}
}

// shape describes what generated code builds in of a type. That is all of a struct of numbers, which kernels copy whole, and
// nothing of any other struct, whose fields they find at run time.
func shape(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Name()
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), shape(t.Elem()))
	case *types.Struct:
		if !source.HoldsOnlyNumbers(t) {
			return ""
		}
		var fields []string
		for i := range t.NumFields() {
			name := reflect.StructTag(t.Tag(i)).Get(slot.Tag)
			if name == "" {
				name = t.Field(i).Name()
			}
			fields = append(fields, name+" "+shape(t.Field(i).Type()))
		}
		return fmt.Sprint(fields)
	}
	return ""
}
