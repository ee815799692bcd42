//shoal:shared

package messaging

import "github.com/shoal/shoal/step"

func (o *outbox[M]) emit(c *step.Ctx, m M) {
	if *o.sent.rows.At(c) {
		panic("messaging: an agent wrote twice to one port in one step")
	}
	*o.sent.rows.At(c) = true
	*o.msgs.rows.At(c) = m
}
