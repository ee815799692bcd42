package entry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/bench/entry"
	"github.com/shoal/shoal/bench/peers"
	"github.com/shoal/shoal/bench/points"
)

func uniform(work peers.Work, dims, k, n int) peers.Job {
	return peers.Job{Work: work, Points: points.Uniform(dims, n, float64(k)), Readers: n}
}

func answer(t *testing.T, peer peers.Peer, job peers.Job) peers.Answer {
	runner, err := peer(job)
	require.NoError(t, err)
	_, err = runner.Run(2)
	require.NoError(t, err)
	got, err := runner.Answer()
	require.NoError(t, err)
	require.NoError(t, runner.Close())
	return got
}

func TestShoalAndThePeersInGoAgreeWithAllPairs(t *testing.T) {
	const n = 500
	for dims := 2; dims <= 3; dims++ {
		var want peers.Answer
		job := uniform(peers.Sum, dims, 20, n)
		for pair := range int32(n * n) {
			if d2 := job.Points.Squared(pair/n, pair%n); d2 <= 1 {
				want.Count, want.Total = want.Count+1, want.Total+d2
			}
		}
		answers := []peers.Answer{answer(t, peers.KDTree, job), answer(t, peers.GoCells, job)}
		for _, job.Work = range []peers.Work{peers.Sum, peers.Read, peers.Lists} {
			answers = append(answers, answer(t, entry.Shoal(asm.Active(), 1), job))
		}
		for i, got := range answers {
			require.Equal(t, want.Count, got.Count, "%dD, entrant %d", dims, i)
			require.InEpsilon(t, want.Total, got.Total, 1e-6, "%dD, entrant %d", dims, i)
		}
	}
}

// BenchmarkSum is shoal's side of the contest of that name, for profiles and for comparing commits.
func BenchmarkSum(b *testing.B) {
	for _, c := range []struct{ dims, k, n int }{{2, 10, 1e3}, {2, 10, 1e5}, {2, 50, 1e5}, {3, 30, 1e3}, {3, 30, 1e5}} {
		b.Run(fmt.Sprintf("dims=%d/k=%d/n=%d", c.dims, c.k, c.n), func(b *testing.B) {
			bench.EachISA(b, func(b *testing.B) {
				runner, err := entry.Shoal(asm.Active(), 1)(uniform(peers.Sum, c.dims, c.k, c.n))
				require.NoError(b, err)
				for tick := runner.(peers.InProcess).Do; err == nil && b.Loop(); {
					err = tick()
				}
				require.NoError(b, err)
				bench.ReportPer(b, c.n, "point")
			})
		})
	}
}
