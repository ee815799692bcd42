//go:build !amd64 || purego

package asm

func interleaveVectors(_, _, _, _, _ []uint32) int { return 0 }
