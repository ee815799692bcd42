package sweep

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync"
	"time"

	"github.com/shoal/shoal/cli/internal/worker"
)

// A run can take less time than a message between processes, so quick runs are asked for in batches.
const (
	batchTime    = 20 * time.Millisecond // What a batch is sized to take.
	maxBatchTime = 3 * batchTime         // When a child hands back the rest of one.
	maxBatch     = 4096
	gatherTime   = time.Millisecond // How long the replies of quick runs gather in the pipe, to be read and journalled together.
)

// childRunner makes a round's runs in one child process, which it replaces when that dies.
type childRunner struct {
	*round
	child *worker.Process // May be nil.
	used  bool            // Whether the child has finished a run.
	pace  time.Duration   // The time for each run of the last batch.

	lines  []byte // For the journal, not yet written.
	nLines int
}

func (c *childRunner) run(ctx context.Context) {
	for size := 1; ctx.Err() == nil; {
		batch := c.queue.take(size)
		if batch == nil {
			break
		}
		if err := c.start(ctx); err != nil {
			c.queue.giveBack(batch) // To the other runners, or to a round that needs fewer processes.
			c.queue.release()
			if c.last {
				c.cancel(fmt.Errorf("cannot start a process for the runs: %w", err))
			}
			break
		}
		began := time.Now()
		made := c.makeBatch(ctx, batch)
		c.pace = time.Since(began)/time.Duration(max(made, 1)) + 1
		size = max(min(int(batchTime/c.pace), 4*made, maxBatch), 1)
	}
	if c.child != nil {
		c.child.Close()
	}
}

func (c *childRunner) start(ctx context.Context) (err error) {
	if c.child == nil {
		c.child, err = c.folder.plan.startChild(ctx, c.workers)
		c.used = false
	}
	return err
}

// makeBatch returns how many runs it made. It gives the others back to the queue, but for one that dies.
func (c *childRunner) makeBatch(ctx context.Context, batch []int32) (made int) {
	_ = c.child.Send(appendRequest(nil, runRequest, batch)) // If the child is dead, Receive says so.
	release := sync.OnceFunc(c.queue.release)
	defer release()
	for made < len(batch) {
		if !c.child.Pending() {
			c.flush()
			if left := len(batch) - made; left == 1 {
				release() // The other runners need not hold their memory through this one's last run.
			} else if c.pace < gatherTime && time.Duration(left)*c.pace > 2*gatherTime {
				time.Sleep(gatherTime)
			}
		}
		reply, err := c.child.Receive()
		switch {
		case err != nil || outcome(reply[0]) == starved:
			c.flush()
			c.queue.giveBack(batch[made+1:])
			c.replace(ctx, batch[made], reply)
			return made
		case reply[0] == cutReply:
			kept, _ := binary.Uvarint(reply[1:])
			c.queue.giveBack(batch[kept:])
			batch = batch[:kept]
		default:
			c.add(result{int(batch[made]), outcome(reply[0]) != succeeded, reply[1:]})
			c.used = true
			made++
		}
	}
	c.flush()
	return made
}

// replace lets go of a child that has starved in a run, and said so in reply, or that has died in it without one.
func (c *childRunner) replace(ctx context.Context, index int32, reply []byte) {
	child := c.child
	c.child = nil
	switch {
	case !c.last:
		child.Close()
		c.postpone(index)
	case c.used: // Earlier runs may have left the process short of memory.
		child.Close()
		c.queue.giveBack([]int32{index})
	case reply != nil:
		child.Close()
		c.add(result{int(index), true, reply[1:]})
	default:
		if death := child.Wait(); ctx.Err() == nil {
			c.add(result{int(index), true, c.folder.plan.failure(death.Error())})
		}
	}
	c.flush()
}

func (c *childRunner) add(r result) {
	if c.counts(r.index) {
		c.lines, c.nLines = c.folder.appendLine(c.lines, r), c.nLines+1
	}
}

func (c *childRunner) flush() {
	if c.nLines > 0 {
		c.keep(c.lines, c.nLines)
		c.lines, c.nLines = c.lines[:0], 0
	}
}
