//shoal:shared

package deferred

import "github.com/shoal/shoal/step"

// Add queues the birth of b. An agent may call it once in a turn. For twins, give the rule a second Births.
func (q *Births[B]) Add(c *step.Ctx, b B) {
	if *q.port.given.At(c) {
		panic("an agent gave birth twice through one Births")
	}
	*q.port.given.At(c) = true
	*q.port.young.At(c) = b
}
