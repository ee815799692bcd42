package peers

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// process is a peer that stays alive between rounds, so that its buffers are as warm as shoal's. It takes the work and the
// job file as arguments. To each line that holds a number of runs, it replies with their seconds. To 0,
// it replies with the last answer's count and total.
type process struct {
	cmd     *exec.Cmd
	asks    io.WriteCloser
	replies *bufio.Reader
	jobFile string
}

func start(job Job, program string, args ...string) (Runner, error) {
	data, err := job.encode()
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "shoal-job-")
	if err != nil {
		return nil, err
	}
	_, writeErr := file.Write(data)
	cmd := exec.Command(program, append(args, string(job.Work), file.Name())...)
	cmd.Stderr = os.Stderr
	asks, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err = errors.Join(writeErr, file.Close(), inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	return &process{cmd, asks, bufio.NewReader(replies), file.Name()}, nil
}

func (p *process) ask(times int, reply ...any) error {
	_, err := fmt.Fprintln(p.asks, times)
	if err == nil {
		_, err = fmt.Fscanln(p.replies, reply...)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.cmd, err)
	}
	return nil
}

func (p *process) Run(times int) (time.Duration, error) {
	var seconds float64
	err := p.ask(times, &seconds)
	return duration(seconds), err
}

func (p *process) Answer() (a Answer, err error) {
	err = p.ask(0, &a.Count, &a.Total)
	return a, err
}

func (p *process) Close() error {
	return errors.Join(p.asks.Close(), p.cmd.Wait(), os.Remove(p.jobFile))
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// oneShot is a peer that starts afresh for each run and times itself.
type oneShot struct {
	run  func() (seconds float64, _ Answer, _ error)
	last Answer
	dir  string // Removed at the end, unless empty.
}

func (p *oneShot) Run(times int) (spent time.Duration, err error) {
	for ; times > 0 && err == nil; times-- {
		var seconds float64
		seconds, p.last, err = p.run()
		spent += duration(seconds)
	}
	return spent, err
}

func (p *oneShot) Answer() (Answer, error) { return p.last, nil }

func (p *oneShot) Close() error { return os.RemoveAll(p.dir) }
