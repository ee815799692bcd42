// Package rng gives counter-based random numbers. A draw is a pure function of seed, tick, step, id and draw number, so
// it is the same on every CPU, and whatever the order in which agents run.
package rng
