// Package emit finds a package's kernels, takes each through the compiler's stages, and writes the Go around them.
package emit

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/types"
	"io"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/gen/internal/backend"
	"github.com/shoal/shoal/gen/internal/front"
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/lower"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/pass"
	"github.com/shoal/shoal/gen/internal/source"
)

// Options are shoalgen's flags.
type Options struct {
	// NoSource leaves the package's source out of the program.
	NoSource bool
	// Explain, if not nil, receives a description of each kernel's loops.
	Explain io.Writer
}

// The files that [Compile] may return.
const (
	goFile    = source.GeneratedPrefix + ".go"
	stubFile  = source.GeneratedPrefix + "_amd64.go"
	otherFile = source.GeneratedPrefix + "_other.go"
	asmFile   = source.GeneratedPrefix + "_amd64.s"
	checkFile = source.GeneratedPrefix + "_check.go"
	tagsFile  = source.GeneratedPrefix + "_tags.go"
	testFile  = source.GeneratedPrefix + "_test.go"
)

// unit is the package that is being compiled.
type unit struct {
	Options
	prog    *source.Program
	kernels []*kernel

	names         source.Names // Those that generated code must leave alone.
	inTests       source.Names
	compiledNames source.Names
}

// name returns one for a generated declaration.
func (u *unit) name(part string) string { return u.names.Free("shoal" + part) }

// kernel is a function marked //shoal:kernel.
type kernel struct {
	*front.Kernel
	prog     *source.Program
	unit     *unit
	fn       *types.Func
	decl     *ast.FuncDecl
	name     string // The rule's type, or the function to generate.
	layout   *ir.Layout
	operands []operand // For a column function, one for each word.
	stats    map[*machine.ISA]lower.Stats

	orderBy []string // The agent's fields at which a rule searches.
	locator *kernel  // Works out where it searches, if no fields say.
	role    string   // Tells the names of a locator from those of its rule.
}

func (k *kernel) isRule() bool { return k.decl.Recv != nil }

// symbol names one of a kernel's generated declarations.
func (k *kernel) symbol(part string) string { return k.unit.name(k.role + part + "_" + k.name) }

// Compile returns the text of the files to write beside the kernels, by name.
func Compile(prog *source.Program, o Options) (map[string][]byte, error) {
	u, err := newUnit(prog, o)
	if err != nil {
		return nil, err
	}
	if len(u.kernels) == 0 {
		return u.files(nil)
	}
	assembly := lower.NewFile(backend.AMD64, prog.Package(source.Impl))
	for _, k := range u.kernels {
		for _, part := range k.parts() {
			for _, isa := range backend.AMD64.ISAs {
				if part.stats[isa], err = assembly.Add(part.symbol(isa.Name), isa, part.Func, part.layout); err != nil {
					return nil, err
				}
			}
		}
		if o.Explain != nil {
			explain(o.Explain, k)
		}
	}
	text, err := assembly.Print()
	if err != nil {
		return nil, err
	}
	return u.files(text)
}

func newUnit(prog *source.Program, o Options) (u *unit, err error) {
	// Code from an older compiler must not pass for the library's own.
	theirs, ok := prog.Package(source.Impl).Scope().Lookup("Version").(*types.Const)
	if !ok || constant.StringVal(theirs.Val()) != shoalimpl.Version {
		return nil, errors.New("this shoalgen is for another version of shoal than the module uses: run it as go tool shoalgen")
	}
	u = &unit{Options: o, prog: prog, compiledNames: source.Names{}}
	if u.names, u.inTests, err = prog.Declared(prog.Root); err != nil {
		return nil, err
	}
	u.kernels, err = u.translate()
	return u, err
}

// translate finds the package's kernels, and reports all that it refuses.
func (u *unit) translate() (kernels []*kernel, err error) {
	prog := u.prog
	var refusals []error
	for _, file := range prog.Root.Syntax {
		marked := map[*ast.CommentGroup]bool{}
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			if args, ok := source.Directive(fn.Doc, "kernel"); ok {
				k, err := u.newKernel(fn, args)
				kernels, refusals, marked[fn.Doc] = append(kernels, k), append(refusals, err), true
			}
		}
		for _, comment := range file.Comments {
			if _, ok := source.Directive(comment, "kernel"); ok && !marked[comment] {
				refusals = append(refusals, prog.Refuse(comment.Pos(), "//shoal:kernel marks nothing: put it on the line before a func"))
			}
		}
	}
	if err = errors.Join(refusals...); err != nil {
		err = errors.Join(prog.BrokenDeclarations(), err)
	}
	return kernels, err
}

func (u *unit) newKernel(decl *ast.FuncDecl, args []string) (*kernel, error) {
	prog := u.prog
	fn, ok := prog.Root.TypesInfo.Defs[decl.Name].(*types.Func)
	if _, declared := prog.DeclOf(fn); !ok || !declared {
		return nil, prog.Refuse(decl.Pos(), "the kernel is declared twice, or has no name")
	}
	if decl.Recv != nil && fn.Signature().Recv() == nil {
		return nil, prog.Refuse(decl.Pos(), "the method has no receiver")
	}
	k := &kernel{prog: prog, unit: u, fn: fn, decl: decl, stats: map[*machine.ISA]lower.Stats{}}
	var err error
	if k.isRule() {
		if k.name, err = ruleName(prog, fn); err == nil {
			k.Kernel, err = front.Rule(prog, fn)
		}
	} else if k.name, err = u.columnName(fn, args); err == nil {
		k.Kernel, err = front.Column(prog, fn)
	}
	if err != nil {
		return nil, err
	}
	k.layout = ir.NewLayout(pass.Prune(k.Func))
	if !k.isRule() {
		return k, k.findOperands()
	}
	k.planOrder()
	return k, nil
}
