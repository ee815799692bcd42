// Package layer runs a simulation: ordered layers of steps, tick after tick.
//
//   - Make and run one: [New], [Simulation.Add], [Simulation.Run].
//   - Give every agent the same rule at once, compiled if it can be: [Each].
//   - Let agents act one at a time, each seeing the moves before it: [Agents], with an [Order].
//   - Work on whole columns: [Batch]. Do something once a tick: [Model]. Keep neighbours close in memory: [Sort].
//   - Start from seeded agents: [Populate]. Run steps once, outside the ticks: [Simulation.Do].
//   - End a run early: [Simulation.StopWhen], [Context.Stop], or the context.
//   - Watch it: [Simulation.Observe], [Simulation.Timing].
//   - Save a run and carry on from it: [Simulation.RunSaving], [OpenCheckpoint], [Simulation.Restore].
//   - Save what only a closure holds: [Simulation.Register]. Find what you have missed: [CheckResume].
//   - List all that a checkpoint holds: [Simulation.State].
//
// Layers run in the order added, and a layer's steps in the order given. Parallelism is inside a step. The engine clears
// a message list before its first writer of a tick, and finalizes it before a reader.
package layer
