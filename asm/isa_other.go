//go:build !amd64 || purego

package asm

const hasAssembly = false
