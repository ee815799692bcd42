// Package space holds mutable indexes of agents by id, for steps in which agents move one at a time.
//
//   - Positions in a box, 2D or 3D, float32 or float64: [NewContinuous], [Continuous.Near].
//   - Cells of a grid, 2D or 3D: [NewGrid], [Grid.In], [Grid.Near], [Count], [Grid.Rows].
//   - Draw a cell or an agent: [Grid.Random], [Grid.RandomEmpty], [Grid.RandomNeighbor], [Grid.RandomAgent].
//   - Wrap round the edges: [Periodic]. Allow one agent a cell: [Exclusive].
//   - Keep a space in step with a population: [Track].
//   - Or fill it yourself: Insert, Move, Set, Remove, Get.
//
// Beside each agent's position a space keeps a value of your choosing: what its neighbours need to see of it, so that
// they need no look-up. Use struct{} for none.
//
// A call that fails changes nothing. Any number of goroutines may query a space that none changes. The order of results
// depends only on the calls made so far, and a saved and loaded space goes on as the original would.
package space
