// Package rng gives counter-based random numbers, from Philox4x32-10. A draw is a pure function of seed, tick, step, id
// and draw number, so it is the same on every CPU, and whatever the order in which agents run. It is not for secrets.
//
//   - Start a stream: [NewKey], then [Key.Stream].
//   - Draw one number: [Stream.Float32], [Stream.Float64], [Stream.IntN], [Stream.Normal], [Stream.Exponential].
//   - Fill a column on the vector path: [Stream.FillFloat32], [Stream.FillNormal], [Stream.FillExponential],
//     [Stream.FillUint32].
//   - Start many short streams on the vector path: [Batch].
//   - Shuffle, or draw from other distributions: a *[Stream] is a math/rand/v2 Source.
//
// Rules draw through their step.Ctx, which holds the running agent's stream.
package rng

//go:generate go tool shoalgen -nosource
