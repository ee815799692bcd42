package main

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/gen/internal/machine/op"
)

// matching holds the routine of routines.Candidates.
var matching = []definition{{
	"match", "(form int, probe *float32, probes int, period *[3]float32, " +
		"x, y, z *float32, rows *int32, from, to int, outRows, outFirsts *int32, outD2 *float32) (found int)", match,
}}

// The values of routines.Report.
const (
	reportCounts = iota
	reportRows
	reportDistances
	reportPairs
)

// The columns of routines.Probes after the three axes.
const (
	probeLimit = 3 + iota
	probeRow
	probeCount
)

// match takes one query at a time, with its candidates across the lanes. It holds one loop for each form.
func match(r *routine) {
	const forms = 16
	form := r.arg("form")
	for f := range matchForm(forms) {
		r.JumpIf(form, op.Equal, imm(f), f.name())
	}
	for f := range matchForm(forms) {
		(&matcher{routine: r, matchForm: f}).build()
	}
}

// matchForm is a number that routines.Candidates.form gives.
type matchForm int

func (f matchForm) dims() int   { return dimensions(f&1 != 0) }
func (f matchForm) wraps() bool { return f&2 != 0 }
func (f matchForm) report() int { return int(f >> 2) }

func (f matchForm) name() label {
	report := [...]string{"counts", "rows", "distances", "pairs"}[f.report()]
	return label(fmt.Sprintf("%s%dD%s", report, f.dims(), map[bool]string{true: "Wrapped"}[f.wraps()]))
}

// matcher holds the registers of one form.
type matcher struct {
	*routine
	matchForm
	columns                   []reg
	rows, j, found            reg
	outRows, outD2, outFirsts reg
	periods, query            [3]reg
	limit, own, magnitude     reg
}

func (m *matcher) build() {
	m.Mark(m.name())
	m.loadArguments()
	probe := m.arg("probe")
	column := func(i int) mem { return at(probe, laneSize*maxLanes*i).Int32() }
	m.found = m.integer(op.Clear)

	m.Mark(m.name() + "Probe")
	for axis := range m.dims() {
		m.query[axis] = m.broadcast(column(axis))
	}
	m.limit, m.own = m.broadcast(column(probeLimit)), m.broadcast(column(probeRow))
	m.Do(op.Sub, column(probeCount), m.found)
	m.j = m.arg("from")

	m.loop(m.lanes / 4)
	m.loop(1)

	m.Do(op.Add, column(probeCount), m.found)
	if m.report() == reportPairs {
		m.Do(op.Increment, m.Param("from"))
	}
	m.Do(op.Add, probe, imm(laneSize))
	m.countDown(m.Param("probes"), m.name()+"Probe")
	m.leave(m.found)
}

func (m *matcher) loadArguments() {
	for _, name := range []string{"x", "y", "z"}[:m.dims()] {
		m.columns = append(m.columns, m.arg(name))
	}
	if m.wraps() {
		m.periods, m.magnitude = m.perAxis("period", 0, m.dims()), m.splat(math.MaxInt32)
	}
	m.rows = m.arg("rows")
	if m.report() >= reportRows {
		m.outRows = m.arg("outRows")
	}
	if m.report() >= reportDistances {
		m.outD2 = m.arg("outD2")
	}
	if m.report() == reportPairs {
		m.outFirsts = m.arg("outFirsts")
	}
}

// loop tests the candidates from j on, so many vectors at a time, for as long as the last of them starts before the end.
// It loads them all before it stores any, since a store's address waits for the counts before it and may hold up loads.
func (m *matcher) loop(vectors int) {
	loop := m.name() + label(fmt.Sprint("By", vectors))
	last := func() reg {
		if vectors == 1 {
			return m.j
		}
		return m.integer(op.Address, at(m.j, (vectors-1)*m.lanes))
	}
	m.JumpIf(last(), op.GreaterEqual, m.Param("to"), loop+"End")
	m.Mark(loop)
	var stores []func()
	for v := range vectors {
		stores = append(stores, m.keep(v*m.lanes, m.squaredDistance(v*m.lanes)))
	}
	for _, store := range stores {
		store()
	}
	m.Do(op.Add, m.j, imm(vectors*m.lanes))
	m.JumpIf(last(), op.Less, m.Param("to"), loop)
	m.Mark(loop + "End")
}

func (m *matcher) squaredDistance(ahead int) reg {
	return m.sumOfSquares(m.dims(), func(axis int) reg {
		d := m.Vector(op.SubF32, m.query[axis], vectorAt(m.columns[axis], m.j, ahead))
		if !m.wraps() {
			return d
		}
		m.Comment("d = min(period - |d|, |d|), and |d| if either is NaN")
		d = m.Vector(op.AndBits, d, m.magnitude)
		return m.Vector(op.LesserF32, m.Vector(op.SubF32, m.periods[axis], d), d)
	})
}

// keep picks the candidates within the limit, and returns a function that counts them and stores what the form reports.
func (m *matcher) keep(ahead int, d2 reg) (store func()) {
	near := m.CompareLanes(op.CompareF32, d2, op.LessEqual, m.limit)
	rows := m.load(vectorAt(m.rows, m.j, ahead))
	if m.report() != reportPairs {
		near = m.CompareWithin(near, op.CompareI32, rows, op.NotEqual, m.own)
	}
	return func() {
		if m.report() == reportCounts {
			m.Do(op.Add, m.found, m.countOnes(m.integer(op.MaskBits, near)))
			return
		}
		p := m.packer(near)
		if m.report() == reportPairs {
			p.store(element(m.outFirsts, m.found), m.Vector(op.MinI32, rows, m.own))
			rows = m.Vector(op.MaxI32, rows, m.own)
		}
		p.store(element(m.outRows, m.found), rows)
		if m.report() >= reportDistances {
			p.store(element(m.outD2, m.found), d2)
		}
		m.Do(op.Add, m.found, p.count)
	}
}
