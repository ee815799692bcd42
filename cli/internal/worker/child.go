package worker

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

// Link is a child's end of the pipes to its parent.
type Link struct {
	sender
	messages chan []byte
}

// startTime is how long this process took to reach [Parent]. A child needs about as long.
var startTime time.Duration

// Parent returns the link to the process that called [Start] for this one, or nil if there is none. From then on this
// process exits as soon as its parent ends or closes the link, whatever it is doing.
func Parent() *Link {
	startTime = time.Since(launch.at)
	var in, out uintptr
	if _, err := fmt.Sscanf(launch.pipes, "%d,%d", &in, &out); err != nil {
		return nil
	}
	yieldToParent()
	l := &Link{sender{pipe: inherited(out)}, make(chan []byte, backlog)}
	go func() {
		for r := bufio.NewReader(inherited(in)); ; {
			message, err := receive(r, nil)
			if err != nil {
				os.Exit(0)
			}
			l.messages <- message
		}
	}()
	_ = l.Send(nil) // The greeting. If the parent is gone, the reader sees that too.
	return l
}

// backlog is how many messages a parent may send ahead. The reader must not block, or it would miss the parent's end.
const backlog = 4

// Receive waits for the parent's next message.
func (l *Link) Receive() []byte { return <-l.messages }
