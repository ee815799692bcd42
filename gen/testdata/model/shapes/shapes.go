//shoal:shared

//go:generate go tool shoalgen

// Package shapes is a modeller's own library.
package shapes

func Square(x float32) float32 { return x * x }
