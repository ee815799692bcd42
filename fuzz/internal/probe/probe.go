// Package probe holds compiled rules that put every query of spatial lists, grids, buckets, claims and totals to work, and keep the
// answers in the agent, where a fuzz target can compare them with an oracle's.
package probe

//go:generate go tool shoalgen -nosource

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Digest stands for a sequence of numbers, and depends on their order.
type Digest uint32

// Add extends the sequence.
func (d *Digest) Add(v int32) { *d = *d*31 + Digest(v) + 1 }

// AddCell extends the sequence with a message and its offset.
func (d *Digest) AddCell(m Message, dx, dy, dz int32) {
	d.Add(m.Value)
	d.Add(int32(m.Tag))
	d.Add(dx + 100*dy + 10_000*dz)
}

// Message has fields of two sizes, and padding.
type Message struct {
	Value int32
	Tag   uint8
}

// GridAgent writes a cell and reads around it.
type GridAgent struct {
	X, Y, Z, R     int32
	Msg            Message
	Writes, Around bool
	Got            GridAnswers
}

// GridAnswers are what a GridAgent reads.
type GridAnswers struct {
	At                Message
	Has               bool
	Moore, VonNeumann Digest
	FirstFull         Message // Found by a loop that breaks.
}

// WriteGrid2D writes a grid.
type WriteGrid2D struct{ To messaging.GridOut2D[Message] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *WriteGrid2D) Step(a *GridAgent, c *step.Ctx) {
	if a.Writes {
		r.To.Emit(c, a.Msg, a.X, a.Y)
	}
}

// ReadGrid2D reads a grid.
type ReadGrid2D struct{ From messaging.GridIn2D[Message] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *ReadGrid2D) Step(a *GridAgent, _ *step.Ctx) {
	a.Got = GridAnswers{At: r.From.At(a.X, a.Y), Has: r.From.Has(a.X, a.Y)}
	if !a.Around {
		return
	}
	for m, at := range r.From.Moore(a.X, a.Y, a.R) {
		a.Got.Moore.AddCell(*m, at.DX, at.DY, 0)
	}
	for m, at := range r.From.VonNeumann(a.X, a.Y, a.R) {
		a.Got.VonNeumann.AddCell(*m, at.DX, at.DY, 0)
	}
	for m := range r.From.Moore(a.X, a.Y, 2) {
		if m.Value != 0 {
			a.Got.FirstFull = *m
			break
		}
	}
}

// WriteGrid3D writes a grid.
type WriteGrid3D struct{ To messaging.GridOut3D[Message] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *WriteGrid3D) Step(a *GridAgent, c *step.Ctx) {
	if a.Writes {
		r.To.Emit(c, a.Msg, a.X, a.Y, a.Z)
	}
}

// ReadGrid3D reads a grid.
type ReadGrid3D struct{ From messaging.GridIn3D[Message] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *ReadGrid3D) Step(a *GridAgent, _ *step.Ctx) {
	a.Got = GridAnswers{At: r.From.At(a.X, a.Y, a.Z), Has: r.From.Has(a.X, a.Y, a.Z)}
	if !a.Around {
		return
	}
	for m, at := range r.From.Moore(a.X, a.Y, a.Z, a.R) {
		a.Got.Moore.AddCell(*m, at.DX, at.DY, at.DZ)
	}
	for m, at := range r.From.VonNeumann(a.X, a.Y, a.Z, a.R) {
		a.Got.VonNeumann.AddCell(*m, at.DX, at.DY, at.DZ)
	}
	for m := range r.From.Moore(a.X, a.Y, a.Z, 2) {
		if m.Value != 0 {
			a.Got.FirstFull = *m
			break
		}
	}
}

// KeyAgent sends to one key and bids for it, and asks about another.
type KeyAgent struct {
	To, From uint64
	Value    int32 // Its message, and its priority.
	Writes   bool
	Got      KeyAnswers
}

// KeyAnswers are what a KeyAgent reads.
type KeyAnswers struct {
	Of, Others Digest
	Count      int32
	Won, Taken bool
	Winner     uint64
}

// WriteKeys writes buckets and claims, and totals what it sends.
type WriteKeys struct {
	To       messaging.BucketOut[int32]
	Bids     messaging.ClaimOut
	Sum      step.Sum[int64]
	Quarters step.Sum[float64]
	Least    step.Min[float32]
	Greatest step.Max[int64]
}

// Step implements [step.Rule].
//
//shoal:kernel
func (r *WriteKeys) Step(a *KeyAgent, c *step.Ctx) {
	if !a.Writes {
		return
	}
	r.To.Emit(c, a.Value, a.To)
	r.Bids.Bid(c, a.To, float32(a.Value))
	for i := range int32(2) {
		r.Sum.Add(c, int64(a.Value+i))
		r.Quarters.Add(c, float64(a.Value+i)/4)
		r.Least.Add(c, float32(a.Value+i))
		r.Greatest.Add(c, int64(a.Value-i))
	}
}

// ReadKeys reads buckets and claims.
type ReadKeys struct {
	From messaging.BucketIn[int32]
	Bids messaging.ClaimIn
}

// Step implements [step.Rule].
//
//shoal:kernel
func (r *ReadKeys) Step(a *KeyAgent, c *step.Ctx) {
	a.Got = KeyAnswers{Count: r.From.Count(a.From), Won: r.Bids.Won(c, a.To), Taken: r.Bids.Taken(a.From)}
	a.Got.Winner, _ = r.Bids.Winner(a.From)
	for m := range r.From.Of(a.From) {
		a.Got.Of.Add(*m)
	}
	for m := range r.From.Others(c, a.To) {
		a.Got.Others.Add(*m)
	}
}
