// Package routines holds the hand-scheduled assembly, each routine beside its portable twin. They do what is not one
// lane to one element: binning, filtering, compaction and reductions.
package routines

//go:generate go run ../../gen/internal/routines
