package boids

//go:generate go tool shoalgen

import (
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Bird is an agent.
type Bird struct{ X, Y, VX, VY float32 }

// heading is what a bird's neighbours see of it, besides where it is.
type heading struct{ VX, VY float32 }

// announce shows a bird to the flock.
type announce struct{ To messaging.Out2D[heading] }

//shoal:kernel
func (r *announce) Step(b *Bird, c *step.Ctx) { r.To.Emit(c, heading{b.VX, b.VY}, b.X, b.Y) }

// steer turns a bird by what it sees, and moves it one unit.
type steer struct {
	Flock messaging.In2D[heading]
	Params
}

//shoal:kernel
func (r *steer) Step(b *Bird, c *step.Ctx) {
	var towardsX, towardsY, crowdX, crowdY, alongX, alongY, n float32
	for other, at := range r.Flock.Others(c, b.X, b.Y, r.Vision) {
		towardsX += at.DX
		towardsY += at.DY
		if at.D2 < r.Spacing*r.Spacing {
			crowdX += at.DX
			crowdY += at.DY
		}
		alongX += other.VX
		alongY += other.VY
		n++
	}
	n = max(n, 1)
	b.VX += (r.Cohere*towardsX - r.Separate*crowdX + r.Match*alongX) / n
	b.VY += (r.Cohere*towardsY - r.Separate*crowdY + r.Match*alongY) / n
	if speed := kernels.Sqrt(b.VX*b.VX + b.VY*b.VY); speed > 0 {
		b.VX /= speed
		b.VY /= speed
	}
	b.X = kernels.Wrap(b.X+b.VX, r.Side)
	b.Y = kernels.Wrap(b.Y+b.VY, r.Side)
}
