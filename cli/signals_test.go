package cli

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASecondKeystrokeIsImpatient(t *testing.T) {
	s, began := &signals{cancel: func(error) {}}, time.Now()
	assert.False(t, s.receive(syscall.SIGTERM, began))
	assert.False(t, s.receive(syscall.SIGTERM, began.Add(time.Second)))
	assert.False(t, s.receive(syscall.SIGINT, began.Add(2*time.Second)))
	assert.False(t, s.receive(syscall.SIGINT, began.Add(2*time.Second+time.Millisecond)), "timeout signals the process and its group")
	assert.True(t, s.receive(syscall.SIGINT, began.Add(2*time.Second+100*time.Millisecond)))
}
