package ir

// Rewriter builds a function again, value by value. What has become foldable or redundant goes on the way.
type Rewriter struct {
	*Builder
	hook func(*Rewriter, *Value) bool
	new  map[*Value]*Value
}

// Rewrite copies f. The hook may take over a value, and then returns true.
func Rewrite(f *Func, hoist bool, hook func(r *Rewriter, old *Value) bool) *Func {
	r := &Rewriter{NewBuilder(), hook, map[*Value]*Value{}}
	r.Hoist = hoist
	r.Body(f.Body)
	return r.Finish()
}

// Of returns what an old value has become.
func (r *Rewriter) Of(old *Value) *Value {
	if old.Op == Const {
		return r.Const(old.Type, old.Imm)
	}
	return r.new[old]
}

// Set says what an old value has become.
func (r *Rewriter) Set(old, now *Value) { r.new[old] = now }

// Body rewrites values into the open region.
func (r *Rewriter) Body(body []*Value) {
	for _, old := range body {
		if r.Line = old.Line; r.hook == nil || !r.hook(r, old) {
			r.Copy(old)
		}
	}
}

// Copy rewrites a value as it is.
func (r *Rewriter) Copy(old *Value) {
	var args []*Value
	for _, arg := range old.Args {
		args = append(args, r.Of(arg))
	}
	switch {
	case old.Op == Guard, old.Op == Loop:
		r.CopyRegion(old, args, func() { r.Body(old.Body) })
	case old.Op == Result && unchanging(old.Args[0]):
		r.new[old] = args[0]
	default:
		r.new[old] = r.Emit(Value{
			Op: old.Op, Type: old.Type, Args: args, Imm: old.Imm, Mem: old.Mem, Site: old.Site, Text: old.Text, Region: r.new[old.Region],
		})
	}
}

// Inline rewrites a sealed guard's body without the guard.
func (r *Rewriter) Inline(guard *Value) {
	r.Body(guard.Body)
	for _, phi := range guard.Phis {
		r.Set(phi, r.Of(phi.Args[1]))
	}
}

// unchanging tells whether a Phi never changes.
func unchanging(phi *Value) bool {
	return phi != phi.Region.Repeat && (phi.Args[1] == phi || phi.Args[1] == phi.Args[0])
}

// CopyRegion rewrites a Guard or a Loop with new arguments, around a call of body.
func (r *Rewriter) CopyRegion(old *Value, args []*Value, body func()) {
	region := r.Open(old.Op, old.Imm, args...)
	r.new[old] = region
	for _, phi := range old.Phis {
		if r.new[phi] = r.Of(phi.Args[0]); !unchanging(phi) {
			r.new[phi] = r.Phi(region, r.new[phi], phi.Uniform)
			r.new[phi].Bound(RangeOf(phi))
		}
	}
	body()
	for _, phi := range old.Phis {
		if !unchanging(phi) {
			r.new[phi].Args[1] = r.Of(phi.Args[1])
		}
	}
	region.Repeat = r.new[old.Repeat]
	r.Close()
}

// Adopt places a value that a pass has made by hand in a region.
func (region *Value) Adopt(v *Value) *Value {
	if v.scope = region.scope; v.Op == Phi {
		v.Region, region.Phis = region, append(region.Phis, v)
	} else {
		region.Body = append(region.Body, v)
	}
	return v
}
