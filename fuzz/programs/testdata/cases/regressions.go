package cases

import (
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// A column of bools that is first read inside a branch was false where the branch was skipped.
//
//shoal:kernel FlagInBranch
func flagInBranch(x []float32, flags []bool) {
	for i := range x {
		if x[i] > 2 && flags[i] {
			x[i] = 0
		}
		flags[i] = !flags[i]
	}
}

type Flagged struct {
	X  float32
	On bool
}

// SameConditionTwice had its first branch's choice moved into the second's guard, and skipped with it.
type SameConditionTwice struct{ Table []float32 }

//shoal:kernel
func (r *SameConditionTwice) Step(a *Flagged, _ *step.Ctx) {
	if a.On {
		a.X = 1
		return
	} else {
		if a.On {
			a.X = r.Table[int32(kernels.Exp(a.X))] + kernels.Pow(a.X, a.X)
		}
	}
}

// LookUpByMessage indexes a table by the message alone. Once the loop was split, all packed pairs got the first one's entry.
type LookUpByMessage struct {
	Near     messaging.In2D[uint8]
	Strength [8]float32
}

//shoal:kernel
func (r *LookUpByMessage) Step(a *Vec, _ *step.Ctx) {
	var force float32
	for kind, at := range r.Near.Near(a.X, a.Y, 2) {
		force += at.DX * kernels.Sin(at.D2*r.Strength[*kind&7]) / kernels.Exp(at.D2)
	}
	a.X = force
}

// BranchByMessage takes a heavy branch on the message alone, so its results need no blend unless the pairs are packed.
type BranchByMessage struct{ Near messaging.In2D[float32] }

//shoal:kernel
func (r *BranchByMessage) Step(a *Vec, _ *step.Ctx) {
	var force float32
	for charge, at := range r.Near.Near(a.X, a.Y, 2) {
		f := kernels.Exp(at.D2)
		if *charge > 2 {
			f = kernels.Pow(at.D2, *charge) + kernels.Tanh(f) + kernels.Log(f)
		}
		force += at.DX * kernels.Tanh(f*at.D2)
	}
	a.X = force
}

// LookUpInRange has an index that needs no check. It was packed, and the garbage after the last pair was used as one too.
type LookUpInRange struct {
	Near  messaging.In2D[float32]
	Table [8]float32
}

//shoal:kernel
func (r *LookUpInRange) Step(a *Vec, _ *step.Ctx) {
	var force float32
	for _, at := range r.Near.Near(a.X, a.Y, 2) {
		force += at.DX * kernels.Sin(at.D2+r.Table[int32(a.X)&7])
	}
	for _, at := range r.Near.Near(a.X, a.Y, 3) {
		force += at.DY * kernels.Tanh(at.D2*a.Y)
	}
	a.X = force
}

// repeatedOr has an || whose right side repeats its left, and is computed only where that is false.
//
//shoal:kernel RepeatedOr
func repeatedOr(dst []int32, flag []bool) {
	for i := range dst {
		either := func() bool { return flag[i] || dst[i] == 7 }
		if flag[i] || either() {
			dst[i] = 100
		}
	}
}

// eitherColumn writes one column or the other. Both are stored, so they cannot be one slice.
//
//shoal:kernel EitherColumn
func eitherColumn(a, b []int32, first []bool) {
	for i := range a {
		if first[i] {
			a[i] = 100
		} else {
			b[i] = 200
		}
	}
}
