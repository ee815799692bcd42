package worker

import (
	"bytes"
	"io"
	"regexp"
)

// crashFilter passes on a child's standard error by whole lines, and reads in it what Go's runtime prints when a process
// crashes. A report of exhausted memory is not passed on: its pages of stacks say no more than its first line.
type crashFilter struct {
	to       io.Writer
	line     []byte // The line that has begun.
	headline string // The last line that may have begun a report of a crash.
	shortage string // What the runtime has reported that it cannot get.
}

var (
	crashLine  = regexp.MustCompile(`^(panic|fatal error|SIG[A-Z]+): [^\r\n]*`)
	memoryLine = regexp.MustCompile(`^(fatal error: (runtime: )?|runtime: )(out of memory|cannot allocate memory|VirtualAlloc of)`)
	// A thread needs a stack, so under a limit on memory this can be what fails first.
	threadLine = regexp.MustCompile(`^runtime(/cgo: pthread_create failed|: failed to create new OS thread)`)
)

// Write never fails: a closed standard error is no reason to stop a child's work.
func (f *crashFilter) Write(text []byte) (int, error) {
	for part := range bytes.Lines(text) {
		if f.line = append(f.line, part...); bytes.HasSuffix(part, []byte("\n")) || len(f.line) > pipeSize {
			f.flush()
		}
	}
	return len(text), nil
}

func (f *crashFilter) flush() {
	if headline := crashLine.Find(f.line); headline != nil {
		f.headline = string(headline)
	}
	switch {
	case f.shortage != "" || len(f.line) == 0:
	case memoryLine.Match(f.line):
		f.shortage = "out of memory"
	case threadLine.Match(f.line):
		f.shortage = "out of memory or threads"
	default:
		_, _ = f.to.Write(f.line)
	}
	f.line = f.line[:0]
}
