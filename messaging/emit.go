//shoal:shared

package messaging

import "github.com/shoal/shoal/step"

func (d *draft[M]) emit(c *step.Ctx, m M) {
	if *d.sent.At(c) {
		panic("messaging: an agent wrote twice to one port in one step")
	}
	*d.sent.At(c) = true
	*d.msgs.col.At(c) = m
}

// Emit sends a message. An agent may call it at most once a step.
func (o *Out[M]) Emit(c *step.Ctx, m M) { o.draft.emit(c, m) }

// Emit sends a message from a position. An agent may call it at most once a step.
func (o *Out2D[M]) Emit(c *step.Ctx, m M, x, y float32) {
	o.draft.emit(c, m)
	*o.at[0].col.At(c) = x
	*o.at[1].col.At(c) = y
}

// Emit sends a message from a position. An agent may call it at most once a step.
func (o *Out3D[M]) Emit(c *step.Ctx, m M, x, y, z float32) {
	o.draft.emit(c, m)
	*o.at[0].col.At(c) = x
	*o.at[1].col.At(c) = y
	*o.at[2].col.At(c) = z
}
