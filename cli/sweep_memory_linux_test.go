//go:build !race

package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// cappedSweep gives threads small stacks, which count against the cap.
func cappedSweep(args string) string { return capped(`ulimit -s 1024 && "$0" sweep ` + args) }

func TestARunThatExhaustsMemoryFailsAlone(t *testing.T) {
	scratch(t)
	for range 2 {
		assert.Equal(t, "s/results.csv: 99 runs done, 1 failed, 0 not finished\n",
			cappedSweep(`hazard --seeds 100 --set act=hog --set from=40 --set to=40 --out s 2>log`))
		assert.NotContains(t, content(t, "log"), "goroutine")
		assert.Contains(t, column(t, "s/results.csv", "error")[40], "out of memory")
	}
	assert.Contains(t, cappedSweep(`walk --seeds 1 --vary agents=1,1e8,2 --out large`), "2 runs done, 1 failed")
	assert.Contains(t, column(t, "large/results.csv", "error")[1], "memory")
}

func TestATrialOfTheTableCannotEndASweep(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "x,y\n1,2\n")
	assert.Contains(t, cappedSweep(`hazard --seeds 1 --set act=hog --in in.csv --out s`), "0 runs done, 1 failed")
}
