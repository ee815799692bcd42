// Package shoalimpl is for the code that shoalgen generates, and for nothing else.
//
// Do not import it. It checks nothing, it can corrupt memory, and it changes without notice between versions of shoal.
package shoalimpl

//go:generate go run ../../gen/internal/version
