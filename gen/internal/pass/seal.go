package pass

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// Seal makes every value that leaves a guard do so through a Phi, in place. Where the guard's condition picks between
// that value and an older one, the choice moves inside, so that a skipped guard costs nothing. Otherwise a skipped guard
// gives zero, which is false for a mask.
func Seal(f *ir.Func) *ir.Func {
	s := sealer{
		home: map[*ir.Value]*ir.Value{}, open: map[*ir.Value]bool{nil: true},
		exits: map[*ir.Value]*ir.Value{}, chosen: map[*ir.Value]*ir.Value{},
	}
	f.Body = s.body(nil, f.Body)
	return f
}

type sealer struct {
	home   map[*ir.Value]*ir.Value // The region of each value met so far.
	open   map[*ir.Value]bool
	exits  map[*ir.Value]*ir.Value // The Phi through which a value leaves its guard.
	chosen map[*ir.Value]*ir.Value // The Phi that has replaced a Select.
}

func (s *sealer) body(region *ir.Value, body []*ir.Value) (sealed []*ir.Value) {
	var last *ir.Value // The guard that the Selects in hand follow.
	for _, v := range sinkGuards(body) {
		if v.Op == ir.Select && last != nil && s.absorb(last, v) {
			continue
		}
		if v.Op != ir.Result {
			s.reach(v.Args)
		}
		s.home[v], sealed = region, append(sealed, v)
		if v.Op == ir.Guard || v.Op == ir.Loop {
			s.region(v)
		}
		if last = nil; v.Op == ir.Guard {
			last = v
		}
	}
	return sealed
}

func (s *sealer) region(v *ir.Value) {
	for _, phi := range v.Phis {
		s.reach(phi.Args[:1])
		s.home[phi] = v
	}
	s.open[v] = true
	v.Body = s.body(v, v.Body)
	for _, phi := range v.Phis {
		s.reach(phi.Args[1:])
	}
	s.open[v] = false
}

// reach replaces each value that lies in a closed guard.
func (s *sealer) reach(args []*ir.Value) {
	for i, v := range args {
		if phi := s.chosen[v]; phi != nil {
			v = phi
		}
		for guard := s.home[v]; !s.open[guard]; guard = s.home[v] {
			if s.exits[v] == nil {
				s.exits[v] = s.leave(guard, &ir.Value{Op: ir.Const, Type: v.Type, Uniform: true}, v)
			}
			v = s.exits[v]
		}
		args[i] = v
	}
}

func (s *sealer) leave(guard, skipped, run *ir.Value) *ir.Value {
	phi := guard.Adopt(&ir.Value{Op: ir.Phi, Type: run.Type, Args: []*ir.Value{skipped, run}, Uniform: skipped.Uniform && run.Uniform})
	s.home[phi] = s.home[guard]
	return phi
}

// absorb moves a Select on a guard's condition into the guard, if it can.
func (s *sealer) absorb(guard, sel *ir.Value) bool {
	cond, skipped := guard.Args[1], 2
	if cond.Op == ir.Not {
		cond, skipped = cond.Args[0], 1
	}
	before := []*ir.Value{sel.Args[0], sel.Args[skipped]}
	if s.reach(before); before[0] != cond || before[1].Region == guard {
		return false
	}
	// The same condition may also choose for lanes that an outer branch, since flattened, kept out of this guard.
	if !s.servesAll(guard) && !s.within(sel.Args[3-skipped], guard) {
		return false
	}
	s.open[guard] = true
	defer func() { s.open[guard] = false }()
	if s.reach(sel.Args); sel.Args[3-skipped].Region == guard {
		return false
	}
	run := sel.Args[3-skipped]
	if !cond.Uniform {
		s.home[sel], run = guard, guard.Adopt(sel)
	}
	s.chosen[sel] = s.leave(guard, before[1], run)
	return true
}

// servesAll tells whether a guard runs for every lane of its region that meets its condition.
func (s *sealer) servesAll(guard *ir.Value) bool {
	mask, cond, region := guard.Args[0], guard.Args[1], s.home[guard]
	return mask == cond || mask.Op == ir.And && slices.Contains(mask.Args, cond) && slices.ContainsFunc(mask.Args, func(v *ir.Value) bool {
		return v.Op == ir.Lanes || region != nil && region.Op == ir.Guard && v == region.Args[0]
	})
}

// within tells whether v lies in a guard, at any depth.
func (s *sealer) within(v, guard *ir.Value) bool {
	for v != nil && v != guard {
		v = s.home[v]
	}
	return v != nil
}

// sinkGuards moves each guard down past the pure values that do not need it.
func sinkGuards(body []*ir.Value) []*ir.Value {
	body = slices.Clone(body)
	for i := len(body) - 1; i >= 0; i-- {
		guard := body[i]
		if guard.Op != ir.Guard {
			continue
		}
		inside := map[*ir.Value]bool{}
		ir.Walk(guard.Body, func(v *ir.Value) { inside[v] = true })
		end := i + 1
		for end < len(body) && body[end].Pure() && !slices.ContainsFunc(body[end].Args, func(a *ir.Value) bool { return inside[a] }) {
			end++
		}
		if end < len(body) && body[end].Op == ir.Select {
			copy(body[i:], body[i+1:end])
			body[end-1] = guard
		}
	}
	return body
}
