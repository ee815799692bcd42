package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/asm"
)

// Job is work that comes in independent tasks.
type Job interface {
	// Task does one task. No two tasks run at once with the same worker, which is below [Pool.Workers].
	Task(worker, task int)
}

// Pool is a set of workers that serves one caller at a time. A nil *Pool is valid, and runs everything on the caller.
type Pool struct {
	_ struct{} `shoal:"-"` // No part of a model that holds it.

	helpers []helper // Workers 1 and up.
	started int      // How many of them have a goroutine.
	exited  sync.WaitGroup
	caller  sleeper
	busy    bool

	job     Job
	tasks   int64
	failure struct {
		sync.Mutex
		task  int64
		value any
	}

	// The padding keeps idle workers, who poll round, from slowing busy ones, who count on next.
	_     [cacheLine]byte
	round atomic.Uint64 // A serial number, the flags below, and the number of helpers at work.
	_     [cacheLine]byte
	next  atomic.Int64
	_     [cacheLine]byte
}

const (
	cacheLine = 64

	atWork    = 1<<24 - 1
	admitting = 1 << 24 // Helpers may join. The caller never waits for one that has not, so a slow wake-up costs nothing.
	closing   = 1 << 25
	serial    = 1 << 26
)

// MaxWorkers is the most workers that a pool has.
const MaxWorkers = 4096

type helper struct {
	sleeper
	loop func() // Kept, so that restarting allocates nothing.
}

// NewPool returns a pool of that many workers, the caller among them, and [MaxWorkers] at most. Zero or less means
// GOMAXPROCS. Goroutines start when a job first needs them, and last until [Pool.Close].
func NewPool(workers int) *Pool {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	p := &Pool{helpers: make([]helper, min(workers, MaxWorkers)-1)}
	p.caller.bell = make(chan struct{}, 1)
	return p
}

// Workers returns the number of workers, the caller included.
func (p *Pool) Workers() int {
	if p == nil {
		return 1
	}
	return len(p.helpers) + 1
}

// Do runs tasks 0 to tasks-1 of job, and returns when all have ended. The caller is worker 0. Workers claim tasks in
// ascending order. If tasks panic, no more are claimed, and once all workers have stopped Do panics with the value of the
// lowest. A task must not call Do on its own pool.
//
// A worker whose thread fails [asm.CheckThread] takes no task. If one moves to such a thread in a task, Do panics.
func (p *Pool) Do(tasks int, job Job) {
	wanted := min(tasks, p.Workers()) - 1
	if wanted <= 0 {
		for task := range tasks {
			job.Task(0, task)
		}
		return
	}
	if p.busy {
		panic("parallel: Do called on a pool that is at work")
	}
	p.busy, p.job, p.tasks = true, job, int64(tasks)
	p.next.Store(0)
	p.round.Add(serial | admitting)
	defer p.finish()
	for i := range p.helpers[:min(wanted, p.started)] {
		p.helpers[i].wake()
	}
	for p.started < wanted {
		p.start()
	}
	p.work(0)
}

// Close stops the pool's goroutines and waits for them. A later [Pool.Do] starts them again.
func (p *Pool) Close() {
	if p == nil || p.started == 0 {
		return
	}
	p.round.Or(closing)
	for i := range p.helpers[:p.started] {
		p.helpers[i].wake()
	}
	p.exited.Wait()
	p.round.And(^uint64(closing))
	p.started = 0
}

func (p *Pool) start() {
	h := &p.helpers[p.started]
	p.started++
	if h.loop == nil {
		worker := p.started
		h.bell = make(chan struct{}, 1)
		h.loop = func() { p.help(worker, h) }
	}
	p.exited.Add(1)
	go h.loop()
}

// help joins one round after another.
func (p *Pool) help(worker int, h *helper) {
	defer p.exited.Done()
	var served, round uint64
	for {
		h.await(func() bool {
			round = p.round.Load()
			return round&closing != 0 || round&admitting != 0 && round/serial != served
		})
		if round&closing != 0 {
			return
		}
		if asm.CheckThread() != nil { // The others do this worker's share.
			served = round / serial
		} else if p.round.CompareAndSwap(round, round+1) {
			served = round / serial
			p.join(worker)
		}
	}
}

func (p *Pool) join(worker int) {
	defer func() {
		if p.round.Add(^uint64(0))&(atWork|admitting) == 0 {
			p.caller.wake()
		}
	}()
	p.work(worker)
}

func (p *Pool) work(worker int) {
	job, tasks := p.job, p.tasks
	task := p.next.Add(1) - 1
	defer func() {
		if task < tasks {
			p.fail(task, recover())
		}
	}()
	for ; task < tasks; task = p.next.Add(1) - 1 {
		job.Task(worker, int(task))
		if err := asm.CheckThread(); err != nil { // The goroutine may have moved to another thread.
			panic(err)
		}
	}
}

func (p *Pool) fail(task int64, value any) {
	p.next.Store(p.tasks)
	if value == nil {
		value = "parallel: a task ended its goroutine"
	}
	p.failure.Lock()
	defer p.failure.Unlock()
	if p.failure.value == nil || task < p.failure.task {
		p.failure.task, p.failure.value = task, value
	}
}

// finish ends the round, and leaves nothing of the job in the pool.
func (p *Pool) finish() {
	if p.round.And(^uint64(admitting))&atWork != 0 {
		p.caller.await(func() bool { return p.round.Load()&atWork == 0 })
	}
	value := p.failure.value
	p.busy, p.job, p.failure.value = false, nil, nil
	if value != nil {
		panic(value)
	}
}
