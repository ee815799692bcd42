package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The yields of a sieve, in the order of routines.Yield.
const (
	yieldCounts = iota
	yieldRows
	yieldDistances
	yieldPairs
)

// The columns of routines.Probes after the three axes.
const (
	probeLimit = 3 + iota
	probeRow
	probeCount
)

// sift builds routines.Sieve's routine: one query at a time, its candidates across the lanes. It holds one loop for each form,
// numbered as routines.Sieve.form numbers them.
func sift(t *target) {
	t.routine("sift", "func(form int, probe *float32, probes int, period *[3]float32, "+
		"x, y, z *float32, rows *int32, from, to int, outRows, outFirsts *int32, outD2 *float32) (found int)")
	form := t.arg("form")
	const forms = 16
	for i := range forms {
		t.CMPQ(form, operand.U8(i))
		t.JEQ(jump(siftForm(i).name()))
	}
	for i := range forms {
		siftForm(i).build(t)
	}
}

type siftForm int

func (f siftForm) dims() int   { return 2 + int(f&1) }
func (f siftForm) wraps() bool { return f&2 != 0 }
func (f siftForm) yield() int  { return int(f >> 2) }

func (f siftForm) name() string {
	yield := [...]string{"counts", "rows", "distances", "pairs"}[f.yield()]
	return fmt.Sprintf("%s%dD%s", yield, f.dims(), map[bool]string{true: "Wrapped"}[f.wraps()])
}

// sifter holds the registers of one form.
type sifter struct {
	*target
	siftForm
	columns             []reg.Register
	rows, j, found      reg.Register
	outRows, outD2      reg.Register
	outFirsts           reg.Register
	periods, query      []reg.VecVirtual
	limit, own, notSign reg.VecVirtual
}

func (f siftForm) build(t *target) {
	t.Label(f.name())
	s := sifter{target: t, siftForm: f, j: t.GP64()}
	s.loadArguments()
	probe, found := t.arg("probe"), t.GP64()
	column := func(i int) operand.Mem { return operand.Mem{Base: probe, Disp: 64 * i} }
	t.XORL(found.As32(), found.As32())
	s.found = found

	t.Label(f.name() + "Probe")
	for axis := range f.dims() {
		s.query = append(s.query, t.broadcast(column(axis)))
	}
	s.limit = t.broadcast(column(probeLimit))
	s.own = t.broadcast(column(probeRow))
	t.SUBL(found.As32(), column(probeCount))
	t.MOVQ(t.argAddr("from"), s.j)

	s.loop(t.lanes / 4)
	s.loop(1)

	t.ADDL(found.As32(), column(probeCount))
	if f.yield() == yieldPairs {
		t.INCQ(t.argAddr("from"))
	}
	t.ADDQ(operand.U8(4), probe)
	t.DECQ(t.argAddr("probes"))
	t.JNZ(jump(f.name() + "Probe"))
	t.Store(found, t.Return("found"))
	t.ret()
}

// loop tests the candidates from j on, so many vectors at a time, for as long as the last of them starts before the end.
// It loads them all before it stores any, since a store's address waits for the counts before it and may hold up loads.
func (s *sifter) loop(vectors int) {
	label, last := fmt.Sprintf("%sBy%d", s.name(), vectors), s.GP64()
	test := func() {
		s.LEAQ(operand.Mem{Base: s.j, Disp: (vectors - 1) * s.lanes}, last)
		s.CMPQ(last, s.argAddr("to"))
	}
	test()
	s.JGE(jump(label + "End"))
	s.Label(label)
	var stores []func()
	for v := range vectors {
		stores = append(stores, s.keep(v*s.lanes, s.squaredDistance(v*s.lanes)))
	}
	for _, store := range stores {
		store()
	}
	s.ADDQ(operand.U8(vectors*s.lanes), s.j)
	test()
	s.JLT(jump(label))
	s.Label(label + "End")
}

func (s *sifter) loadArguments() {
	for axis, name := range []string{"x", "y", "z"}[:s.dims()] {
		s.columns = append(s.columns, s.arg(name))
		if s.wraps() {
			s.periods = append(s.periods, s.broadcast(operand.Mem{Base: s.arg("period"), Disp: 4 * axis}))
		}
	}
	if s.wraps() {
		s.notSign = s.splat(1<<31 - 1)
	}
	s.rows = s.arg("rows")
	if s.yield() >= yieldRows {
		s.outRows = s.arg("outRows")
	}
	if s.yield() >= yieldDistances {
		s.outD2 = s.arg("outD2")
	}
	if s.yield() == yieldPairs {
		s.outFirsts = s.arg("outFirsts")
	}
}

func (s *sifter) squaredDistance(ahead int) (d2 reg.VecVirtual) {
	s.Comment("d2 = (dx*dx + dy*dy) + dz*dz")
	for axis, column := range s.columns {
		d := s.op(s.VSUBPS, s.query[axis], element(column, s.j).Offset(4*ahead))
		if s.wraps() {
			s.Comment("d = min(period - |d|, |d|), and |d| if either is NaN")
			d = s.op(s.VANDPS, d, s.notSign)
			d = s.op(s.VMINPS, s.op(s.VSUBPS, s.periods[axis], d), d)
		}
		if square := s.op(s.VMULPS, d, d); axis == 0 {
			d2 = square
		} else {
			d2 = s.op(s.VADDPS, d2, square)
		}
	}
	return d2
}

// keep picks the candidates within the limit, and returns a function that counts them and stores what the form yields.
func (s *sifter) keep(ahead int, d2 reg.VecVirtual) (store func()) {
	near := s.compare(d2, lessEqual, s.limit)
	rows := s.load(element(s.rows, s.j).Offset(4 * ahead))
	if s.yield() != yieldPairs {
		near = s.unlessOwn(near, rows)
	}
	return func() {
		if s.yield() == yieldCounts {
			count := s.maskBits(near)
			s.POPCNTL(count.As32(), count.As32())
			s.ADDQ(count, s.found)
			return
		}
		p := s.packer(near)
		if s.yield() == yieldPairs {
			p.store(s.op(s.VPMINSD, rows, s.own), element(s.outFirsts, s.found))
			rows = s.op(s.VPMAXSD, rows, s.own)
		}
		p.store(rows, element(s.outRows, s.found))
		if s.yield() >= yieldDistances {
			p.store(d2, element(s.outD2, s.found))
		}
		s.ADDQ(p.count, s.found)
	}
}

func (s *sifter) unlessOwn(near reg.Register, rows reg.VecVirtual) reg.Register {
	if !s.wide {
		return s.op(s.VANDNPS, s.op(s.VPCMPEQD, rows, s.own), near)
	}
	const differs operand.U8 = 4
	others := s.K()
	s.VPCMPD(differs, s.own, rows, near, others)
	return others
}
