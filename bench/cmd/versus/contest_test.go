package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench/peers"
)

// steady is a runner that always takes the same time and gives the same answer.
type steady struct {
	each  time.Duration
	total float64
}

func (s steady) Run(times int) (time.Duration, error) { return s.each * time.Duration(times), nil }
func (s steady) Answer() (peers.Answer, error)        { return peers.Answer{Count: 1, Total: s.total}, nil }
func (steady) Close() error                           { return nil }

func duelOf(slow, fast steady) contest {
	enter := func(name string, s steady) entrant {
		return entrant{name: name, peer: func(peers.Job) (peers.Runner, error) { return s, nil }}
	}
	absent := entrant{name: "absent", peer: peers.Kit("").Baseline("no such file", "native", 0)}
	return contest{
		"Sum", "test", density{2, 10}.job(peers.Sum, 100), perPoint, rounding,
		[]entrant{enter("slow", slow), absent, enter("fast", fast)},
		[]target{{"fast", "slow", 2}, {"fast", "slow", 5}, {"fast", "absent", 1}},
	}
}

func TestAnswersThatDifferFailTheContest(t *testing.T) {
	for _, total := range []float64{7.1, 0, math.NaN()} {
		_, err := duelOf(steady{1, 7}, steady{1, total}).hold(1, 0)
		require.ErrorContains(t, err, "but slow answers")
	}
}

func TestReportJudgesTargetsByTheSamples(t *testing.T) {
	if testing.Short() {
		t.Skip("builds benchstat")
	}
	c, dir := duelOf(steady{3000, 7}, steady{1000, 7}), t.TempDir()
	require.NoError(t, holdAndSave(c, settings{rounds: 6, out: dir, quick: true}))
	require.NoError(t, report([]contest{c}, dir))
	for name, wanted := range map[string][]string{
		"targets.md": {"| fast | 10 | slow | 30 | 3.00 | 2, met |", "| 5, **missed** |"},
		"tables.txt": {"-66.67%"},
		"chart.png":  {"PNG"},
	} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		for _, part := range wanted {
			require.Contains(t, string(text), part)
		}
		require.NotContains(t, string(text), "absent")
	}
}
