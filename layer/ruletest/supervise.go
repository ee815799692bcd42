package ruletest

import (
	"bytes"
	"errors"
	"math"
	"unsafe"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/kerneltest"
)

// forcedPauses is enough to stop a few tiles at each of their chances.
const forcedPauses = 500

var (
	errBudget = errors.New("assembly did not keep account of its budget")
	errFrame  = errors.New("assembly changed a part of its frame that is not its own")
)

// supervisor stands between the executor and a kernel's assembly, which it gives a frame and scratch space against guard
// pages.
type supervisor struct {
	pauses  int  // The chances at which the kernel is still to be made to pause. Tests would otherwise never reach them.
	pattern byte // What scratch space holds at the start of a block, in place of the right values from the last.
	frame   []uint64
	scratch []byte
}

const frameSize = unsafe.Sizeof(shoalimpl.Frame{})

func supervise(c *kerneltest.Case, k *shoalimpl.Kernel, ctx *countdown, pauses int, pattern byte) (restore func()) {
	before := *k
	ctx.left += pauses
	s := &supervisor{pauses, pattern, kerneltest.Buffer[uint64](c, int(frameSize+7)/8), kerneltest.Buffer[byte](c, k.Scratch)}
	k.AVX2 = func(f *shoalimpl.Frame) shoalimpl.Status { return s.call(before.AVX2, f) }
	k.AVX512 = func(f *shoalimpl.Frame) shoalimpl.Status { return s.call(before.AVX512, f) }
	return func() { *k = before }
}

func (s *supervisor) call(kernel func(*shoalimpl.Frame) shoalimpl.Status, f *shoalimpl.Frame) shoalimpl.Status {
	if s.pauses--; s.pauses > 0 {
		f.Budget = 0
	}
	if f.Resume == 0 {
		trial.Fill(s.scratch, s.pattern)
	}
	// The collector does not see the guarded copy, so want keeps alive what it points to.
	want, got := *f, (*shoalimpl.Frame)(unsafe.Pointer(&s.frame[0]))
	want.Scratch = s.scratch
	copy(bytesOf(got), bytesOf(&want))
	trial.Dirty()
	status := kernel(got)
	spent := want.Budget - got.Budget
	if spent < 0 || spent > math.MaxInt32/2 || status == shoalimpl.Paused && got.Budget >= 0 || status == shoalimpl.Done && want.Resume == 0 && spent == 0 {
		panic(errBudget)
	}
	for _, own := range []*shoalimpl.Frame{f, &want} {
		own.Tile, own.Row, own.Resume, own.Budget = got.Tile, got.Row, got.Resume, got.Budget
	}
	// Only a kernel that is to be called again says where it carries on, and there are few such places.
	waits := status != shoalimpl.Done && status != shoalimpl.Failed
	if !bytes.Equal(bytesOf(got), bytesOf(&want)) || uint(got.Resume) > math.MaxUint16 || waits && got.Resume == 0 {
		panic(errFrame)
	}
	return status
}

func bytesOf(f *shoalimpl.Frame) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(f)), frameSize) }
