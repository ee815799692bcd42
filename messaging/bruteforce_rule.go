//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/step"
)

// sentMessage is a message beside its sender. A loop over those needs no check that two slices have one length.
type sentMessage[M any] struct {
	sender uint64 `slot:"sender"`
	msg    M      `slot:"message"`
}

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
		if len(in.port.list.withSenders) != len(in.port.list.msgs) {
			panic("messaging: read the list through a port that is a field of the running rule")
		}
		for i := range in.port.list.withSenders {
			if s := &in.port.list.withSenders[i]; s.sender != c.Sender() && !yield(&s.msg) {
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
