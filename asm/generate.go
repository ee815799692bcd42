package asm

//go:generate go run ../gen/routines
//go:generate go tool shoalgen -stamp-library
