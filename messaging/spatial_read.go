package messaging

import (
	"cmp"
	"iter"

	"github.com/shoal/shoal/internal/index"
)

// nearby must stay within the compiler's budget for inlining, or each query allocates. So it spells out index.ValidQuery,
// and leaves finding the cause to the error.
func (l *spatial[M]) nearby(x, y, z, r float32) iter.Seq2[*M, float32] {
	if !l.finalized || !(float32(0*x)+float32(0*y)+float32(0*z)+float32(0*r) <= r) {
		panic(readError{x, y, z, r})
	}
	return func(yield func(*M, float32) bool) {
		if !l.finalized {
			panic(ErrNotFinalized)
		}
		var p index.Probe
		for l.source.Index.Aim(&p.Cursor, x, y, z, r); p.More(&l.source.Index); {
			for k, i := range p.Hits[:p.Next(&l.source.Index)] {
				if !yield(&l.sorted[i], p.D2[k]) {
					return
				}
			}
		}
	}
}

// checkRead reports why a query cannot be answered.
func (l *spatial[M]) checkRead(x, y, z, r float32) error {
	if l.finalized && index.ValidQuery(x, y, z, r) {
		return l.usable()
	}
	return readError{x, y, z, r}.Unwrap()
}

// readError is a query that was refused: for itself, or else since the list was not finalized.
type readError struct{ x, y, z, r float32 }

func (e readError) Error() string { return e.Unwrap().Error() }

func (e readError) Unwrap() error {
	return cmp.Or(index.CheckQuery(e.x, e.y, e.z, e.r), ErrNotFinalized)
}
