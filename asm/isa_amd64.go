//go:build !purego

package asm

const hasAssembly = true
