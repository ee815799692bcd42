// Package step is what a running rule sees.
//
//   - Write a rule: [Rule].
//   - Read the seed, the tick and the agent's id, draw random numbers, or die: [Ctx].
//   - Total something over the agents: [Sum], [Min] and [Max].
//   - Find out which agent made a step fail: [AgentError].
//   - Give a type of your own a saved form: [State].
//   - Add a kind of port or list: [Port], [List] and [Column].
//
// Package layer runs rules.
package step
