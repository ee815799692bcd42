package sweep

import (
	"context"
	"encoding/binary"
	"runtime"
	"sync"
	"time"

	"github.com/shoal/shoal/cli/internal/worker"
	"github.com/shoal/shoal/cli/model"
)

// served is the models that a copy of this program is known to reach [Serve] with.
var served []*model.Model

// Serve must be called as a program begins, for its sweeps to make their runs in child processes. In such a child it
// makes runs and never returns. A program that does not call it is never started again, and makes its runs itself.
func Serve(models []*model.Model) {
	parent := worker.Parent()
	if parent == nil {
		served = models
		return
	}
	// Errors of Send are dropped below: they mean that the parent is gone, and then this process is ending.
	var a assignment
	var plan *Plan
	err := decode(parent.Receive(), &a)
	if err == nil {
		plan, err = a.plan(models, parent.Receive())
	}
	var refusal []byte
	if err != nil {
		refusal = []byte(err.Error())
	}
	_ = parent.Send(refusal)
	if a.Workers < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(a.Workers) // Otherwise each child would collect its garbage on every core.
	}
	for {
		if kind, runs := parseRequest(parent.Receive()); kind == tryRequest {
			_ = parent.Send(encode(plan.try(int(runs[0]))))
		} else {
			plan.serveBatch(parent, runs, a.Workers)
		}
	}
}

// serveBatch makes runs until they have taken too long. It then hands back those that it has not begun, without waiting
// for the one in hand, so that slow runs which follow quick ones are not all left to one core.
func (p *Plan) serveBatch(parent *worker.Link, batch []int32, workers int) {
	var mu sync.Mutex
	begun := 1
	timer := time.AfterFunc(maxBatchTime, func() {
		mu.Lock()
		defer mu.Unlock()
		if begun < len(batch) {
			batch = batch[:begun]
			_ = parent.Send(binary.AppendUvarint([]byte{cutReply}, uint64(begun)))
		}
	})
	defer timer.Stop()
	mu.Lock()
	reply := []byte{0}
	for {
		index := batch[begun-1]
		mu.Unlock()
		var ended outcome
		reply, ended = p.execute(context.Background(), reply[:1], int(index), workers)
		reply[0] = byte(ended)
		_ = parent.Send(reply)
		mu.Lock()
		if ended == starved {
			batch = batch[:begun] // The parent replaces this process.
		}
		if begun == len(batch) {
			mu.Unlock()
			return
		}
		begun++
	}
}
