//go:build !amd64 || purego

package routines

func interleaveVectors(_, _, _, _, _ []uint32) int { return 0 }
