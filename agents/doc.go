// Package agents stores populations: agents of one struct type, each with an id that is never zero and never reused.
//
//   - Make a population: [New], or [Borrow] to work on your own slices.
//   - Add, look up, change and remove agents: [Population.Add], [Population.Get], [Population.Set], [Population.Remove].
//   - Add many at once: [Population.Append].
//   - Iterate: [Population.All].
//   - Reach one field of every agent as a slice: [Column].
//   - Keep an index of your own in step with the agents: [Space] and [Population.Attach].
//   - Handle a population without knowing its type: [Store].
//
// An agent is made of numbers and bools, in nested structs and arrays if wanted. Each such leaf has a column. Agents
// fill rows 0 to Len-1, and a removal moves the last agent into the gap, so keep ids and not rows.
//
// Any number of goroutines may call Len, ID, Get, Row and All at once. Everything else needs the population to itself.
package agents
