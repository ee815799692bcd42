// Package messaging holds the lists through which agents talk. It is also a neighbour search over your own data, which needs
// no simulation.
//
// # Choose a list
//
//   - Read the messages within a radius: [NewSpatial2D], [NewSpatial3D].
//   - Wrap space round its edges: [Periodic], [PeriodicAxis].
//   - Keep positions in float64, as map coordinates need: [NewSpatial2D64], [NewSpatial3D64], [Periodic64].
//   - Read the messages that touch, where each has a radius of its own: [NewSized2D], [NewSized3D].
//   - Read every message: [NewBruteForce].
//   - Read the cells around a cell: [NewGrid2D], [NewGrid3D].
//   - Send to an agent, a group or any other key: [NewBuckets].
//   - Give each contested thing to one agent: [NewClaims].
//
// # Use a list from plain Go
//
// One goroutine writes a list and finalizes it. Then any number of goroutines may read it, until it is cleared.
//
//   - Write: [Spatial2D.Output], [BruteForce.Output], [Grid2D.Output], [Buckets.Output], [Claims.Bid].
//   - Read: [Spatial2D.ReadNearby], [BruteForce.ReadAll], [Grid2D.At], [Grid2D.Moore], [Buckets.Of], [Claims.Winner].
//   - Get an error in place of a panic: the methods that start with Try, such as [Spatial2D.TryOutput].
//
// # Use a list from a rule
//
// A rule holds a port as a field, which it gets from the list's Out or In method. The simulation clears and finalizes the list.
//
//   - Write: [Out2D.Emit], [Out.Emit], [GridOut2D.Emit], [BucketOut.Emit], [ClaimOut.Bid].
//   - Read: [In2D.Near], [In.All], [GridIn2D.Moore], [BucketIn.Of], [ClaimIn.Won].
//   - Read the nearest k: [In2D.Nearest], [In2D.NearestOthers]; from plain Go, [Spatial2D.ReadNearest].
//   - Leave out the agent's own messages: [In2D.Others], [In.Others], [BucketIn.Others].
//
// # Search many points at once
//
//   - Index the points: [NewSearch2D] or [NewSearch3D], and then [Search.Build]. [Gather2D] takes them from structs.
//   - Say who asks, and how far: [Within], [WithinEach], [Anywhere], [Query.Of], [Query.Others].
//   - Ask: [Search.Counts], [Search.Neighbours], [Search.Nearest], [Search.Pairs].
//   - Do the same in float64: [NewSearch2D64], [NewSearch3D64], [Within64].
//   - Give each point a radius: [NewSizedSearch2D], [NewSizedSearch3D].
//
// Results, and the order in which they come, are the same on every CPU and with any number of workers.
package messaging
