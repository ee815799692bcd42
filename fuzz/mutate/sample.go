package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// mutant is one changed instruction.
type mutant struct {
	routine  *routine
	index    int // In the routine's code.
	kind     kind
	after    instruction
	from, to []byte // The machine code of the original, and its own.
}

func (m *mutant) before() located { return m.routine.code[m.index] }

func (m *mutant) samePlace(other *mutant) bool {
	return m.routine == other.routine && m.index == other.index
}

// fits reports whether the mutant's machine code can take the original's place.
func (m *mutant) fits() bool { return len(m.from) == len(m.to) && !bytes.Equal(m.from, m.to) }

// mutants returns those of one kind, of one instruction.
func (r *routine) mutants(index int, k kind) (all []*mutant) {
	for _, after := range r.code[index].mutations(k) {
		all = append(all, &mutant{routine: r, index: index, kind: k, after: after})
	}
	return all
}

// sample picks each mutant's routine evenly, then its kind, then its instruction. No two, nor any of those taken, share an
// instruction.
func (s *study) sample(r *rand.Rand, n int, taken []*mutant) ([]*mutant, error) {
	routines := slices.DeleteFunc(slices.Clone(s.routines), func(r *routine) bool { return !r.runsHere() || !s.only.MatchString(r.label) })
	if len(routines) == 0 {
		return nil, errors.New("no routine to mutate")
	}
	var drawn, kept []*mutant
	for range 4*n + 50 {
		routine, k := routines[r.IntN(len(routines))], kind(r.IntN(int(kinds)))
		var options []*mutant
		for index := range routine.code {
			options = append(options, routine.mutants(index, k)...)
		}
		if len(options) > 0 {
			drawn = append(drawn, options[r.IntN(len(options))])
		}
	}
	if err := s.runner.assemble(drawn); err != nil {
		return nil, err
	}
	for _, m := range drawn {
		if m.fits() && len(kept) < n && !slices.ContainsFunc(kept, m.samePlace) && !slices.ContainsFunc(taken, m.samePlace) {
			kept = append(kept, m)
		}
	}
	if len(kept) < n {
		return nil, fmt.Errorf("found only %d mutants of %d: allow more routines", len(kept), n)
	}
	return kept, nil
}

// assemble finds the machine code of each mutant and its original. A marker between them lets the object file be cut up
// without being understood.
func (l *runner) assemble(mutants []*mutant) error {
	const marker, markerCode = "between!", "\tQUAD $0x216e656577746562\n"
	var text strings.Builder
	text.WriteString("TEXT ·mutants(SB), 4, $0\n" + markerCode)
	for i, m := range mutants {
		for side, in := range []instruction{m.before().instruction, m.after} {
			if in.isJump() {
				in = in.with(0, fmt.Sprintf("next%d_%d\nnext%[1]d_%[2]d:", i, side))
			}
			fmt.Fprintf(&text, "\t%s\n%s", in, markerCode)
		}
	}
	source, object := filepath.Join(l.dir, "mutants.s"), filepath.Join(l.dir, "mutants.o")
	if err := os.WriteFile(source, []byte(text.String()), 0o666); err != nil {
		return err
	}
	if _, err := goCommand(".", "tool", "asm", "-p", "main", "-o", object, source); err != nil {
		return err
	}
	code, err := os.ReadFile(object)
	pieces := bytes.Split(code, []byte(marker))
	if err != nil || len(pieces) != 2*len(mutants)+2 {
		return errors.Join(errors.New("cannot find the mutants in their object file"), err)
	}
	for i := range mutants {
		mutants[i].from, mutants[i].to = pieces[2*i+1], pieces[2*i+2]
	}
	return nil
}

// apply turns the original, at the start of code, into the mutant. What the linker filled in stays.
func (m *mutant) apply(code []byte) error {
	from, to := m.from, m.to
	if m.before().isJump() && code[0] == 0x0f {
		from, to = []byte{0x0f, from[0] + 0x10}, []byte{0x0f, to[0] + 0x10} // The long form.
	}
	linked := m.before().isJump() || strings.Contains(m.before().String(), "(SB)")
	for i := range from {
		if code[i] != from[i] && (!linked || from[i] != 0) {
			return fmt.Errorf("%s:%d: found % x where %s is % x", m.routine.File, m.before().line, code[:len(from)], m.before(), from)
		}
		code[i] ^= from[i] ^ to[i]
	}
	return nil
}

// trap makes an instruction crash, which tells whether it is ever run.
func trap(code []byte) error {
	copy(code, "\x0f\x0b")
	return nil
}
