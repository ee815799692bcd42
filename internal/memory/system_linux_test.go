package memory

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCapacityIsTheLeastOfTheMachineAndEachGroup(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	root := fstest.MapFS{}
	assert.Equal(t, math.Inf(1), capacityIn(root))

	root["proc/meminfo"] = file("MemTotal: 900 kB\nMemAvailable:   500 kB\nSwapFree: 0 kB\n")
	root["proc/self/status"] = file("Name:\tshoal\nRssAnon:\t 20 kB\n")
	assert.Equal(t, 520.0*1024, capacityIn(root))

	root["proc/self/cgroup"] = file("0::/job/task\n")
	root["sys/fs/cgroup/job/task/memory.max"] = file("max\n")
	root["sys/fs/cgroup/job/memory.max"] = file("7000\n")
	assert.Equal(t, 7000.0, capacityIn(root))

	root["proc/self/cgroup"] = file("3:cpu:/job\n2:memory:/job\n")
	root["sys/fs/cgroup/memory/memory.limit_in_bytes"] = file("6000\n")
	assert.Equal(t, 6000.0, capacityIn(root))
}

func TestMoreThanAnyMachineHasIsRefused(t *testing.T) {
	require.ErrorIs(t, Check(1<<30, 1<<20), ErrExhausted)
	require.NoError(t, Check(1<<20, 64))
	assert.Panics(t, func() { Resize([][1 << 20]byte(nil), 1<<30) })
}
