// Package spatial measures the calls of brute-force and spatial lists, from plain Go.
package spatial
