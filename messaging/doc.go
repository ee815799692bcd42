// Package messaging holds the lists through which agents talk. With no engine, it is also a neighbour search over the
// caller's own data.
//
// A list has two phases. It is written, then finalized, then read by any number of goroutines, and then cleared for the
// next tick. In a simulation the engine runs the phases, and a rule reaches a list through a port: a field that it gets
// from the list's Out or In method.
//
//   - Messages within a radius, in open or periodic space: [Spatial2D] and [Spatial3D], with [Periodic] and
//     [PeriodicAxis]. Their ports are [Out2D], [In2D], [Out3D] and [In3D].
//   - Every message for every reader: [BruteForce], with [Out] and [In].
//   - One message in each cell of a grid: [Grid2D] and [Grid3D].
//   - Messages addressed to a key or an agent: [Buckets].
//   - One winner for each contested key: [Claims].
//   - Counts, neighbour lists, pairs or the nearest k, for many points at once: [NewSearch2D], [NewSearch3D], [Query].
//
// Results, and the order in which they come, are the same on every CPU and with any number of workers.
package messaging
