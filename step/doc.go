// Package step is what a running rule sees, and what runs it.
//
//   - To write a rule: [Rule], and [Ctx] for the seed, the tick, the agent's id, random draws and death.
//   - To total something over the agents: [Sum], [Min] and [Max].
//   - To run a rule over your own columns, with no simulation: [Executor].
//   - To add a kind of port or list: [Port], [List], [Column] and [Search].
//
// [Kernel] and the types in it are for generated code.
package step
