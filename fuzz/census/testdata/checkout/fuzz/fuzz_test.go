package fuzz

import (
	"testing"

	"github.com/shoal/shoal/fuzz/census/testdata/checkout/asm"
)

func check(*testing.T, int) { asm.Run() }

func FuzzRun(f *testing.F) { f.Fuzz(check) }

func TestOther(*testing.T) { asm.Other() }
