package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shoal/shoal/fuzz/census"
)

// mutant is one changed instruction.
type mutant struct {
	routine       *census.Routine
	line          int
	kind          kind
	before, after instruction
	from, to      []byte // Their machine code.
}

// sample picks each mutant's routine evenly, then its kind, then its instruction. It keeps those whose machine code is as
// long as the original's, so that they fit in its place.
func (l *lab) sample(r *rand.Rand, routines []census.Routine, n int) ([]mutant, error) {
	var drawn []mutant
	for range 4*n + 50 {
		routine, k := &routines[r.IntN(len(routines))], kind(r.IntN(int(kinds)))
		var options []mutant
		for i, line := range routine.Lines {
			if in, ok := parse(line); ok {
				for _, after := range in.mutations(k) {
					options = append(options, mutant{routine: routine, line: routine.First + i, kind: k, before: in, after: after})
				}
			}
		}
		if len(options) > 0 {
			drawn = append(drawn, options[r.IntN(len(options))])
		}
	}
	if err := l.assemble(drawn); err != nil {
		return nil, err
	}
	var kept []mutant
	for _, m := range drawn {
		again := slices.ContainsFunc(kept, func(k mutant) bool { return k.routine == m.routine && k.line == m.line })
		if len(m.from) == len(m.to) && !bytes.Equal(m.from, m.to) && !again && len(kept) < n {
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
func (l *lab) assemble(mutants []mutant) error {
	const marker, markerCode = "between!", "\tQUAD $0x216e656577746562\n"
	var text strings.Builder
	text.WriteString("TEXT ·mutants(SB), 4, $0\n" + markerCode)
	for i, m := range mutants {
		for side, in := range []instruction{m.before, m.after} {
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
	if out, err := exec.Command("go", "tool", "asm", "-p", "main", "-o", object, source).CombinedOutput(); err != nil {
		return fmt.Errorf("assembling the mutants: %w\n%s", err, out)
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
	if m.before.isJump() && code[0] == 0x0f {
		from, to = []byte{0x0f, from[0] + 0x10}, []byte{0x0f, to[0] + 0x10} // The long form.
	}
	linked := m.before.isJump() || strings.Contains(m.before.String(), "(SB)")
	for i := range from {
		if code[i] != from[i] && (!linked || from[i] != 0) {
			return fmt.Errorf("%s:%d: found % x where %s is % x", m.routine.File, m.line, code[:len(from)], m.before, from)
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
