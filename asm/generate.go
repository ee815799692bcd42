package asm

//go:generate go run ../gen/routines
