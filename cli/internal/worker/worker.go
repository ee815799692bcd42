// Package worker starts copies of this program as child processes, and exchanges messages with them. Work that is done
// in a child can exhaust memory or crash without ending the parent.
//
//   - Start a child: [Start]. Learn why it died: [Process.Wait].
//   - Find out, in main, that this process is such a child: [Parent].
package worker

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"sync"
	"time"
)

// pipesVariable, in a child's environment, holds the numbers of the pipes that it reads and writes.
const pipesVariable = "SHOAL_WORKER_PIPES"

// launch is how this process was started. A child is started in the same way, whatever main has changed since, so that
// it takes the same path through main.
var launch = func() (l struct {
	args, env  []string
	dir, pipes string
	at         time.Time
}) {
	l.pipes = os.Getenv(pipesVariable)
	_ = os.Unsetenv(pipesVariable) // A program that the child starts is no worker.
	l.dir, _ = os.Getwd()          // Without a name for the folder, a child inherits it.
	l.args, l.env, l.at = slices.Clone(os.Args), os.Environ(), time.Now()
	return l
}()

// sender writes messages, each after its length. Many goroutines may use it at once.
type sender struct {
	mu    sync.Mutex
	pipe  *os.File
	frame []byte
}

// Send hands a message to the system at once, so that it arrives even if this process dies next.
func (s *sender) Send(message []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	frame := append(binary.AppendUvarint(s.frame[:0], uint64(len(message))), message...)
	if cap(frame) <= pipeSize {
		s.frame = frame
	}
	_, err := s.pipe.Write(frame)
	return err
}

// pipeSize is what a pipe holds on most systems.
const pipeSize = 1 << 16

// receive reads a message into the memory of buffer.
func receive(r *bufio.Reader, buffer []byte) ([]byte, error) {
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	_, err = io.ReadFull(r, buffer)
	return buffer, err
}
