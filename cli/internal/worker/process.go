package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"
)

// Process is a child. It shares this process's standard output, standard error and process group.
type Process struct {
	sender
	ctx       context.Context
	cmd       *exec.Cmd
	replyPipe *os.File
	replies   *bufio.Reader
	reply     []byte
	stderr    *crashFilter
}

// Start runs this program again, and waits until it has called [Parent]. It must be called only in a program that has
// called Parent itself. The child is killed when ctx ends. Each Process needs one call of Close or Wait.
func Start(ctx context.Context) (*Process, error) {
	p, err := spawn(ctx)
	if err != nil {
		return nil, err
	}
	// A main that waits for a lock which this process holds would never greet.
	impatient := time.AfterFunc(time.Minute+10*startTime, func() { _ = p.cmd.Process.Kill() })
	defer impatient.Stop()
	if _, err := p.Receive(); err != nil {
		return nil, fmt.Errorf("a copy of the program ended before it reached cli.Main: %w", p.Wait())
	}
	return p, nil
}

func spawn(ctx context.Context) (*Process, error) {
	path, err := Executable()
	if err != nil {
		return nil, err
	}
	// Reading this fails. A main that reads its input therefore stops, where an empty input would give it other state.
	stdin, errStdin := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	childReads, requests, errRequests := pipe()
	replies, childWrites, errReplies := pipe()
	defer closeAll(stdin, childReads, childWrites)

	cmd, stderr := exec.CommandContext(ctx, path), &crashFilter{to: os.Stderr}
	if err = errors.Join(errStdin, errRequests, errReplies); err == nil {
		cmd.Args, cmd.Dir = launch.args, launch.dir
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, os.Stdout, stderr
		cmd.WaitDelay = 5 * time.Second // A program that the child started may hold its standard error open.
		in, out := bequeath(cmd, childReads, childWrites)
		cmd.Env = append(slices.Clip(launch.env), fmt.Sprintf("%s=%d,%d", pipesVariable, in, out))
		err = cmd.Start()
	}
	if err != nil {
		closeAll(requests, replies)
		return nil, err
	}
	return &Process{
		sender: sender{pipe: requests}, ctx: ctx, cmd: cmd, stderr: stderr,
		replyPipe: replies, replies: bufio.NewReaderSize(replies, pipeSize),
	}, nil
}

// closeAll closes files that hold nothing unwritten, and may be nil.
func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

// Receive waits for the child's next message, which is valid until the next call. It fails once the child has died and
// all that it sent has been received.
func (p *Process) Receive() (_ []byte, err error) {
	if p.reply, err = receive(p.replies, p.reply); err != nil {
		return nil, err
	}
	return p.reply, nil
}

// Pending reports whether more of the child's messages have been read from the pipe already.
func (p *Process) Pending() bool { return p.replies.Buffered() > 0 }

// Close ends the child, and waits until it is gone.
func (p *Process) Close() {
	closeAll(p.pipe)
	_ = p.cmd.Wait() // Wait reads the state instead.
	closeAll(p.replyPipe)
	p.stderr.flush()
}

// signalSpread is how long a signal that is sent to a whole job may take to reach each of its processes.
const signalSpread = 500 * time.Millisecond

// Wait returns, in one line, why a child died. If that was a signal which this process got too, such as Ctrl-C, then
// the context has ended by the time that Wait returns.
func (p *Process) Wait() error {
	p.Close()
	state := p.cmd.ProcessState
	if state == nil {
		return errors.New("its process was lost")
	}
	if signalled(state) {
		select {
		case <-p.ctx.Done():
		case <-time.After(signalSpread):
		}
	}
	switch {
	case p.stderr.shortage != "":
		return errors.New(p.stderr.shortage)
	case state.String() == "signal: killed":
		return errors.New("its process was killed, most likely for want of memory")
	case p.stderr.headline != "":
		return errors.New(p.stderr.headline)
	}
	return fmt.Errorf("its process ended with %s", state)
}
