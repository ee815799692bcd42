// Package messaging holds the lists through which agents talk. It also serves, with no engine, as a neighbour search.
package messaging
