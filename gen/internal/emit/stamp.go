package emit

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/gen/internal/origin"
)

// guard puts the guards against stale code before what has been written, and adds the files that they need.
func (w *writer) guard(files map[string][]byte, assembly uint64) error {
	// Finding the imports also finds the builtins.
	if _, _, err := w.resolve(); err != nil {
		return err
	}
	kernels := slices.Clone(w.Bytes())
	w.Reset()
	var watched []watch
	if root := w.prog.Root; len(w.prog.SharedFiles(root)) > 0 && !w.prog.IsLibrary(root.Types) {
		shared := watch{origin.OfShared(w.prog, root), w.name("SharedChecks")}
		if err := w.share(shared); err != nil {
			return err
		}
		watched = append(watched, shared)
	}
	if len(w.kernels) > 0 {
		var used []types.Object
		for _, k := range w.kernels {
			used = append(used, k.Used...)
		}
		o, err := origin.OfKernels(w.prog, used)
		if err != nil {
			return err
		}
		o.Builtins = slices.Compact(slices.Sorted(slices.Values(append(o.Builtins, w.builtins...))))
		own := watch{o, w.name("Checks")}
		if err := w.stamp(own, assembly); err != nil {
			return err
		}
		watched = append(watched, own)
	}
	if watched == nil {
		return nil
	}
	w.typeChecks(watched)
	w.Write(kernels)
	return w.checkFiles(files, watched)
}

// watch is an origin, with the name of the constant that says which checks the build has made for it.
type watch struct {
	origin.Origin
	checks string
}

// share lets the stamps of other packages see this one's shared files.
func (w *writer) share(shared watch) error {
	name, _, err := origin.DigestFunc(w.prog, w.prog.Root)
	if err != nil {
		return err
	}
	now := w.now(shared, w.name("Shared"))
	w.printf("// %s lets code generated from this package's shared files notice that they have changed.", name)
	w.printf("func %s() shoalimpl.Origin {\nreturn %s\n}\n", name, now)
	return nil
}

// stamp writes the variable that holds an error if the kernels are stale.
func (w *writer) stamp(own watch, assembly uint64) error {
	root := w.prog.Root
	sources := w.source(root, own.Origin, w.now(own, w.name("Sources")))
	for _, pkg := range own.Packages {
		name, _, err := origin.DigestFunc(w.prog, pkg)
		if err != nil {
			return err
		}
		sources += w.source(pkg, origin.OfShared(w.prog, pkg), w.qualify(pkg.Types)+"."+name+"()")
	}
	w.printf("var %s = shoalimpl.Stamp{\nPackage: %q,\nVersion: %q,", w.name("Stale"), root.PkgPath, shoalimpl.Version)
	w.printf("Written: %#x,\nLinked: %s,\nSources: []shoalimpl.Source{\n%s},\n}.Check()\n", assembly, w.name("Assembly"), sources)
	return nil
}

func (w *writer) source(pkg *packages.Package, o origin.Origin, now string) string {
	return fmt.Sprintf("{\nPackage: %q,\nThen: shoalimpl.Origin{Text: %#x, Checks: %#x},\nNow: %s,\n},\n",
		pkg.PkgPath, w.digest(o.Files...), w.checksDigest(o), now)
}

func (u *unit) digest(files ...*ast.File) (sum uint64) {
	for _, file := range files {
		sum += shoalimpl.Digest([]byte(u.prog.Text(file)))
	}
	return sum
}

// now returns Go for the origin as it is when the program is built. It embeds the files in the variable if it may.
func (w *writer) now(watched watch, variable string) string {
	var embedded, onDisk string
	for _, file := range watched.Files {
		if path := w.prog.FileName(file); !w.NoSource && isEmbeddable(path) {
			embedded += fmt.Sprintf("//go:embed %q\n", filepath.Base(path))
		} else {
			onDisk += fmt.Sprintf("shoalimpl.File{Name: %q, Digest: %#x},\n", filepath.Base(path), w.digest(file))
		}
	}
	var terms []string
	if embedded != "" {
		w.printf("// If one of these files has moved, run go generate.\n//\n%svar %s embed.FS\n", embedded, variable)
		terms = append(terms, "shoalimpl.Embedded("+variable+")")
	}
	if root := w.prog.Root; w.NoSource && w.prog.IsLibrary(root.Types) {
		// A release is generated from its own source, and no program should read the disk to learn that.
		terms = append(terms, fmt.Sprintf("%#x", w.digest(watched.Files...)))
	} else if onDisk != "" {
		folder := strings.TrimPrefix(strings.TrimPrefix(root.PkgPath, root.Module.Path), "/")
		terms = append(terms, fmt.Sprintf("shoalimpl.OnDisk(%q,\n%s)", folder, onDisk))
	}
	return fmt.Sprintf("shoalimpl.Origin{Text: %s, Checks: %s, LeftOut: %s}", strings.Join(terms, " + "), watched.checks, w.name("LeftOut"))
}

// isEmbeddable tells whether //go:embed takes a file. It refuses a symbolic link, and reads a name as a pattern.
func isEmbeddable(path string) bool {
	info, err := os.Lstat(path)
	name := filepath.Base(path)
	return err == nil && info.Mode().IsRegular() && module.CheckFilePath(name) == nil && !strings.Contains(name, "[")
}

// checksDigest identifies the checks that an origin calls for, however they are spelt.
func (u *unit) checksDigest(o origin.Origin) uint64 {
	var text bytes.Buffer
	for _, file := range o.Files {
		fmt.Fprintln(&text, filepath.Base(u.prog.FileName(file)))
	}
	condition, _ := origin.Constraint(u.prog, o.Files)
	fmt.Fprintln(&text, condition, o.Builtins, o.Types, o.Promotions)
	return shoalimpl.Digest(text.Bytes())
}
