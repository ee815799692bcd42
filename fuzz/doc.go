// Package fuzz holds shoal's differential tests: each hand-scheduled routine against its Go twin, bit for bit and between
// guard pages, and each kind of query against an oracle that tries all pairs. `go test` runs them on seeded inputs, and
// `go test -fuzz NAME` searches further. It has no API.
package fuzz
