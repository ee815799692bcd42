// Package parallel spreads work over cores, in ways that cannot change a result.
//
//   - To split one step among workers: [NewPool] and [Pool.Do].
//   - To run independent simulations, one for each seed: [RunSeeds].
//   - To learn how many cores a run inside RunSeeds may use: [Share].
package parallel
