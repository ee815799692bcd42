// Package deferred queues births and deaths, and applies them at defined points.
//
//   - Give birth from a rule, compiled or not: [Births]. (A rule's agent dies by step.Ctx.Die.)
//   - Add to or remove from any population in an agent's turn: [Insert] and [Remove], on the turn's [Queue].
//
// Each action reaches a population and its space together, or neither.
package deferred
