// Package space finds agents by position while they move one at a time.
//
//   - Hold positions in a box, in float32 or float64: [NewContinuous].
//   - Hold agents in the cells of a grid: [NewGrid]. Allow only one in each cell: [Exclusive].
//   - Wrap round the edges: [Periodic].
//   - Keep a space in step with a population: [Track].
//   - Fill a space yourself: its methods Insert, Move, Set, Remove and Get.
//   - Find neighbours: [Continuous.Near], [Grid.Near], [Grid.In].
//   - Count or sum over the cells around one: [Count], [Grid.Rows].
//   - Draw a cell or an agent: [Grid.Random], [Grid.RandomEmpty], [Grid.RandomNeighbor], [Grid.RandomAgent].
//
// Both kinds of space work in 2D and in 3D. Beside each position, a space keeps a value of your choosing, which is what
// an agent's neighbours need to see of it. Use struct{} for none.
//
// A call that fails changes nothing. Any number of goroutines may query a space while none changes it. The order of results
// depends only on the calls made so far, and a space that was saved and loaded goes on as the original would.
package space
