//go:build !linux && !darwin && !windows

package memory

import "math"

func capacity() float64     { return math.Inf(1) }
func addressSpace() float64 { return math.Inf(1) }
