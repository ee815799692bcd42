//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/step"
)

// Emit sends a message. An agent may call it at most once a step.
func (o *Out[M]) Emit(c *step.Ctx, m M) { o.port.outbox.emit(c, m) }

// All yields every message, in output order.
func (in *In[M]) All() iter.Seq[*M] {
	return func(yield func(*M) bool) {
		in.port.list.checkFinalized()
		for i := range in.port.list.msgs {
			if !yield(&in.port.list.msgs[i]) {
				return
			}
		}
	}
}

// Others is [In.All] without the agent's own messages.
func (in *In[M]) Others(c *step.Ctx) iter.Seq[*M] {
	return func(yield func(*M) bool) {
		in.port.list.checkFinalized()
		for i := range in.port.list.msgs {
			if in.port.list.senders[i] != c.Sender() && !yield(&in.port.list.msgs[i]) {
				return
			}
		}
	}
}

// checkFinalized stops a port that the engine has not met from reading a list that is half written. A compiled rule can
// panic only with constant text.
func (b *BruteForce[M]) checkFinalized() {
	if !b.finalized {
		panic("messaging: list is not finalized: read it through a port that is a field of the running rule")
	}
}
