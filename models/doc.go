// Package models holds the bundled models, one package each, written on the public API alone. It has no API itself:
// its tests hold every model to the contracts that they share.
//
//   - A spatial list and a total: circles.
//   - Messages with a payload, in a periodic box: boids.
//   - Several layers, set-up before the first tick, and metrics on demand: lj.
//   - Random draws, and a list that few agents write: sir.
//   - Two populations, claims, births, deaths and a table: predators.
//   - A grid list: life.
//   - Agents that act one at a time, in a mutable space: flocking, schelling and wolfsheep.
package models
