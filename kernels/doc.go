// Package kernels holds the float32 maths that rules call, and checked operations on whole columns.
package kernels
