// Package rng gives counter-based random numbers, from Philox4x32-10. A draw is a pure function of seed, tick, step, id
// and draw number, so it is the same on every CPU, and whatever the order in which agents run. It is not for secrets.
//
//   - To start a stream: [NewKey], then [Key.Stream].
//   - To draw one number: [Stream.Float32], [Stream.Float64], [Stream.IntN], [Stream.Normal], [Stream.Exponential].
//   - To decide, or choose by weights: [Stream.Bernoulli], [Stream.Choice], [Stream.Choice32].
//   - To draw a count: [Stream.Binomial], [Stream.Poisson].
//   - To draw a duration, a size or a share: [Stream.Gamma], [Stream.LogNormal], [Stream.Beta].
//   - To fill a column on the vector path: [Stream.FillFloat32], [Stream.FillNormal], [Stream.FillExponential],
//     [Stream.FillUint32].
//   - To start many short streams on the vector path: [Batch].
//   - To shuffle, or draw from other distributions: pass a *[Stream] to math/rand/v2's New.
//
// Rules draw through their step.Ctx, which offers the same draws from the running agent's stream.
package rng

//go:generate go tool shoalgen -nosource
