// Package emit finds a package's kernels, takes each through the compiler's stages, and writes the Go around them.
package emit

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io"

	"github.com/shoal/shoal/gen/internal/backend"
	"github.com/shoal/shoal/gen/internal/front"
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/lower"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/pass"
	"github.com/shoal/shoal/gen/internal/source"
)

// abi is the shoalimpl.ABI that this generator writes code for.
const abi = 2

// Options are shoalgen's flags.
type Options struct {
	// NoSource leaves the package's source out of the program, and with it the check that it has not changed.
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
	testFile  = source.GeneratedPrefix + "_test.go"
)

// kernel is a function marked //shoal:kernel.
type kernel struct {
	*front.Kernel
	fn     *types.Func
	decl   *ast.FuncDecl
	name   string // The rule's type, or the function to generate.
	layout *ir.Layout
	stats  map[*machine.ISA]lower.Stats
}

func (k *kernel) isRule() bool { return k.decl.Recv != nil }

// symbol names one of a kernel's generated declarations.
func (k *kernel) symbol(part string) string { return "shoal" + part + "_" + k.name }

// Compile returns the text of the files to write beside the kernels, by name.
func Compile(prog *source.Program, o Options) (map[string][]byte, error) {
	assembly := lower.NewFile(backend.AMD64, prog.Package(source.Impl))
	if theirs := assembly.Value("ABI"); theirs != abi {
		return nil, fmt.Errorf("this shoalgen is for another version of shoal (ABI %d, not %d): run it as go tool shoalgen", abi, theirs)
	}
	kernels, err := translate(prog)
	if err != nil {
		return nil, err
	}
	for _, k := range kernels {
		for _, isa := range backend.AMD64.ISAs {
			if k.stats[isa], err = assembly.Add(k.symbol(isa.Name), isa, k.Func, k.layout); err != nil {
				return nil, err
			}
		}
		if o.Explain != nil {
			explain(o.Explain, k)
		}
	}
	files, err := goFiles(prog, kernels, o)
	if err == nil && len(kernels) > 0 {
		files[asmFile], err = assembly.Print()
	}
	if err == nil && len(kernels) > 0 {
		files[testFile], err = fuzzTests(prog, kernels)
	}
	return files, err
}

// translate finds the package's kernels, and reports all that it refuses.
func translate(prog *source.Program) (kernels []*kernel, err error) {
	var refusals []error
	for _, file := range prog.Root.Syntax {
		marked := map[*ast.CommentGroup]bool{}
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			if args, ok := source.Directive(fn.Doc, "kernel"); ok {
				k, err := newKernel(prog, fn, args)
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

func newKernel(prog *source.Program, decl *ast.FuncDecl, args []string) (*kernel, error) {
	fn, ok := prog.Root.TypesInfo.Defs[decl.Name].(*types.Func)
	if _, declared := prog.DeclOf(fn); !ok || !declared {
		return nil, prog.Refuse(decl.Pos(), "the kernel is declared twice, or has no name")
	}
	if decl.Recv != nil && fn.Signature().Recv() == nil {
		return nil, prog.Refuse(decl.Pos(), "the method has no receiver")
	}
	k := &kernel{fn: fn, decl: decl, stats: map[*machine.ISA]lower.Stats{}}
	var err error
	if k.isRule() {
		if k.name, err = ruleName(prog, fn); err == nil {
			k.Kernel, err = front.Rule(prog, fn)
		}
	} else if k.name, err = columnName(prog, fn, args); err == nil {
		k.Kernel, err = front.Column(prog, fn)
	}
	if err != nil {
		return nil, err
	}
	k.layout = ir.NewLayout(pass.Prune(k.Func))
	return k, nil
}
