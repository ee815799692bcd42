// Package front turns a kernel's typed syntax into IR, by running it symbolically.
//
// Numbers become IR values. Everything else is resolved on the spot: calls are inlined, structs and arrays fall apart into
// their numbers, and pointers, slices and funcs are followed while compiling. So library code needs no support here
// beyond the few intrinsics, and what a run-time condition chooses must be numbers.
package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/source"
)

// Kernel is a translated rule or column function.
type Kernel struct {
	Func *ir.Func
	// Used lists the declarations that it depends on, and the fields of the structs that it holds by value.
	Used []types.Object
	// Slices describes a column function's slice parameters, the one that it ranges over first.
	Slices []Slice
	// Hazards lists the pairs of Slices for which the very same slice would change the result.
	Hazards map[[2]string]bool
}

// Slice is a parameter of a column function.
type Slice struct {
	Name           string
	Table, Written bool
}

// machine holds the state of one symbolic run.
type machine struct {
	*ir.Builder
	prog  *source.Program
	start ir.Mark
	pos   token.Pos // Of the statement or expression in hand.

	effort int // Each statement so far, weighed by the variables that a branch in it must copy.

	frame   *frame
	now     *state // nil where no lane can be.
	targets []*target
	guards  []*path
	cells   int

	isInt      []bool                  // Which variables are the low halves of ints.
	counters   map[*ir.Value]bool      // The Phis of the ints that loops count.
	stepped    map[*ir.Value]bool      // What isStepped has found.
	offsets    map[[2]*ir.Value][]term // By the halves of their sum.
	variables  map[*ir.Value]cell      // What each Phi or Counter stands for.
	tops       map[*ir.Value]top
	loops      int                // How many are open.
	indexes    map[cell]indexing  // How each variable has indexed a local array.
	keepsLoops bool               // Whether sweep is off.
	alive      map[*ir.Value]bool // The Phis that hold the lanes still in a loop.

	tile    *ir.Value // The Counter of the loop over tiles.
	rows    []*rowVar
	initial []leaf // Of the row cells.
	columns map[string]place
	spans   map[*ir.Value]*table
	hazards map[[2]string]bool

	agent     place // The part of step.Ctx that is kept in lanes.
	agentPath string

	shapes map[types.Type][]ir.Type
	ints   map[types.Type][]bool
	lines  map[ir.Line]*ir.Line
	used   []types.Object
	seen   map[types.Object]bool
}

// translate runs body inside the loop over tiles, and stores what it wrote.
func translate(prog *source.Program, fn *types.Func, kind ir.LoopKind, body func(*machine)) (k *Kernel, err error) {
	if err := loadPrelude(prog); err != nil {
		return nil, err
	}
	m := &machine{
		Builder: ir.NewBuilder(), prog: prog, pos: fn.Pos(), frame: &frame{}, now: &state{path: &path{}},
		columns: map[string]place{}, spans: map[*ir.Value]*table{}, hazards: map[[2]string]bool{},
		counters: map[*ir.Value]bool{}, stepped: map[*ir.Value]bool{}, offsets: map[[2]*ir.Value][]term{},
		variables: map[*ir.Value]cell{}, tops: map[*ir.Value]top{}, alive: map[*ir.Value]bool{}, indexes: map[cell]indexing{}, ints: map[types.Type][]bool{},
		shapes: map[types.Type][]ir.Type{}, lines: map[ir.Line]*ir.Line{}, seen: map[types.Object]bool{},
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *source.Refusal:
			err = r
		default:
			panic(r)
		}
	}()
	m.start = m.Mark()
	m.tile = m.Counter(m.Open(ir.Loop, kind))
	body(m)
	m.Line = nil
	if m.now != nil {
		m.storeRows()
	}
	m.Close()
	return &Kernel{Func: m.Finish(), Used: m.used, Hazards: m.hazards}, nil
}

// Rule translates the method Step(*A, *step.Ctx).
func Rule(prog *source.Program, step *types.Func) (*Kernel, error) {
	return translate(prog, step, ir.Tiles, func(m *machine) {
		m.declOf(step)
		sig := step.Signature()
		agent, ctx := m.ruleParams(sig)
		rule := value{sig.Recv().Type(), nil}
		if p, ok := rule.typ.(*types.Pointer); ok {
			rule = m.address(shared{p.Elem(), "r"})
		} else {
			rule = shared{rule.typ, "r"}.load(m)
		}
		c := m.address(shared{ctx, "c"})
		turn, lanes := m.slot(shared{ctx, "c"}, "agent")
		m.agentPath, m.agent = lanes.(shared).path, m.declare(m.zero(lanes.typ()))
		id := m.rowPlace(types.Typ[types.Uint64], ir.Mem{Space: ir.ID}, false).load(m)
		m.invoke(m.method(turn, nil, "Enter"), []value{id, m.zero(types.Typ[types.Int32])})
		m.invoke(&function{obj: step, recv: &rule}, []value{m.address(m.rowPlace(agent, ir.Mem{Space: ir.Agent}, false)), c})
		if m.now != nil {
			_, dead := m.slot(m.agent, "dead")
			m.rowPlace(types.Typ[types.Bool], ir.Mem{Space: ir.Dead}, true).store(m, dead.load(m))
		}
	})
}

func (m *machine) ruleParams(sig *types.Signature) (agent types.Type, ctx *types.Named) {
	if sig.RecvTypeParams() != nil {
		m.refuse("a rule cannot have type parameters: give each instance a rule of its own that calls a generic helper")
	}
	if sig.Params().Len() == 2 && sig.Results().Len() == 0 {
		a, _ := types.Unalias(sig.Params().At(0).Type()).(*types.Pointer)
		c, _ := types.Unalias(sig.Params().At(1).Type()).(*types.Pointer)
		if a != nil && c != nil && types.Unalias(c.Elem()).String() == source.Module+"/step.Ctx" {
			return a.Elem(), types.Unalias(c.Elem()).(*types.Named)
		}
	}
	m.refuse("a rule's method must be Step(agent *A, c *step.Ctx)")
	return nil, nil
}

// refuse gives up on the kernel. The reason names the construct and a way round.
func (m *machine) refuse(format string, args ...any) {
	r := m.prog.Refuse(m.pos, fmt.Sprintf(format, args...))
	for f := m.frame; f != nil && len(r.Via) < 8; f = f.caller {
		if f.caller != nil && f.caller.info != nil {
			r.Via = append(r.Via, m.prog.Fset.Position(f.call))
		}
	}
	panic(r)
}

// at makes pos the place of what follows, until the returned function is called. Code of shoal's keeps the line of its call.
func (m *machine) at(pos token.Pos) (restore func()) {
	before, line := m.pos, m.Line
	m.pos = pos
	if where := m.prog.Fset.Position(pos); m.prog.Line(where) != "" {
		l := ir.Line{Place: fmt.Sprint(filepath.Base(where.Filename), ":", where.Line), Text: m.prog.Line(where)}
		if m.lines[l] == nil {
			m.lines[l] = &l
		}
		m.Line = m.lines[l]
	}
	return func() { m.pos, m.Line = before, line }
}

func (m *machine) use(obj types.Object) {
	if !m.seen[obj] {
		m.seen[obj] = true
		m.used = append(m.used, obj)
	}
}

// declOf returns the source of a function that a kernel may run.
func (m *machine) declOf(fn *types.Func) (source.Decl, *ast.FuncDecl) {
	decl, ok := m.prog.DeclOf(fn)
	if !ok {
		m.refuse("a call of the interface method %s: use a concrete type, or a type parameter", fn.Name())
	}
	node := decl.Node.(*ast.FuncDecl)
	switch {
	case node.Body != nil:
	case decl.Package.Module == nil:
		m.refuse("%s.%s is not available in kernels: %s", fn.Pkg().Name(), fn.Name(), insteadOf(fn))
	case m.prog.IsLibrary(decl.Package.Types) || decl.Package == m.prog.Root:
		m.refuse("%s.%s is for plain Go only: use a port, or call it from a batch or model step", fn.Pkg().Name(), fn.Name())
	default:
		m.refuse("%s", source.Unshared(fn))
	}
	if err := decl.TypeError(); err != nil {
		m.pos = err.Pos
		m.refuse("%s", err.Msg)
	}
	if decl.Package == m.prog.Root && len(decl.Package.TypeErrors) > 0 && m.prog.BrokenDeclarations() != nil {
		m.checkTyped(node.Body, decl.Package.TypesInfo)
	}
	m.use(fn)
	return decl, node
}

// checkTyped refuses an expression that Go left without a type, and without an error, because of one in a declaration.
func (m *machine) checkTyped(body *ast.BlockStmt, info *types.Info) {
	for n := range ast.Preorder(body) {
		switch e := n.(type) {
		case *ast.CallExpr, *ast.BinaryExpr, *ast.UnaryExpr, *ast.SelectorExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.CompositeLit:
			if t := info.TypeOf(e.(ast.Expr)); t == nil || t.Underlying() == types.Typ[types.Invalid] {
				m.pos = e.Pos()
				m.refuse("an expression whose type is broken: mend its declaration")
			}
		}
	}
}

func insteadOf(fn *types.Func) string {
	switch fn.Pkg().Path() {
	case "math":
		return "write it in terms of those that are, such as math.Exp, math.Log and math.Pow"
	case "math/rand", "math/rand/v2":
		return "draw from the step's context, as in c.Float32()"
	case "fmt", "log":
		return "to debug, run the rule as plain Go"
	default:
		return "write it as a helper beside the kernel, or do it in a batch or model step"
	}
}
