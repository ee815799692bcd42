package fuzz

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/fuzz/internal/probe"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
)

// keyAgents makes an agent of every three bytes. Its keys are among base + i*stride, for i below keys.
func keyAgents(base, stride uint64, keys byte, data []byte) (all []probe.KeyAgent) {
	key := func(b byte) uint64 { return base + stride*(uint64(b)%(uint64(keys)+1)) }
	for ; len(data) >= 3 && len(all) < 300; data = data[3:] {
		all = append(all, probe.KeyAgent{To: key(data[0]), From: key(data[1]), Value: int32(int8(data[2])) / 32, Writes: data[2]%4 != 0})
		if data[2]%8 == 1 {
			all[len(all)-1].From ^= 1 << (data[0] % 64) // A near miss.
		}
	}
	return all
}

// sentTo lists the values that were sent to a key, but for one agent's.
func sentTo(all []probe.KeyAgent, key uint64, except int) (values []int32) {
	for i, a := range all {
		if a.Writes && a.To == key && i != except {
			values = append(values, a.Value)
		}
	}
	return values
}

func digestOf(values []int32) (d probe.Digest) {
	for _, v := range values {
		d.Add(v)
	}
	return d
}

func seedKeys(f *testing.F) {
	for i, stride := range []uint64{0, 1, 3, 1 << 20, 1 << 32, 0x9e3779b97f4a7c15} {
		for _, base := range []uint64{0, 1<<32 - 5, math.MaxUint64 - 5} {
			f.Add(base, stride, byte(9), noise(3*i))
			f.Add(base, stride, byte(20), noise(200+i))
			f.Add(base, stride, byte(255), noise(700+i))
		}
	}
}

func FuzzBuckets(f *testing.F) {
	seedKeys(f)
	f.Fuzz(func(t *testing.T, base, stride uint64, keys byte, data []byte) {
		all := keyAgents(base, stride, keys, data)
		var list messaging.Buckets[int32]
		// A list that has held few keys must grow its table, and one that has held many must forget them.
		for _, n := range []int{len(all) / 16, len(all), len(all) / 3} {
			list.Clear()
			for _, a := range all[:n] {
				if a.Writes {
					list.Output(a.Value, a.To)
				}
			}
			list.Finalize()
			for _, a := range all {
				for _, key := range []uint64{a.To, a.From} {
					require.Equal(t, sentTo(all[:n], key, -1), append([]int32(nil), list.Of(key)...), key)
				}
			}
		}
	})
}

func FuzzClaims(f *testing.F) {
	seedKeys(f)
	f.Fuzz(func(t *testing.T, base, stride uint64, keys byte, data []byte) {
		all := keyAgents(base, stride, keys, data)
		var forwards, backwards messaging.Claims
		for i := range all {
			for list, bidder := range map[*messaging.Claims]int{&forwards: i, &backwards: len(all) - 1 - i} {
				if a := all[bidder]; a.Writes {
					list.Bid(uint64(bidder), a.To, float32(a.Value))
				}
			}
		}
		forwards.Finalize(base, stride)
		backwards.Finalize(base, stride)
		winners := maps.Collect(forwards.Winners())
		require.Equal(t, winners, maps.Collect(backwards.Winners()), "the order of the bids changed a winner")
		for _, a := range all {
			for _, key := range []uint64{a.To, a.From} {
				bids := sentTo(all, key, -1)
				winner, ok := forwards.Winner(key)
				require.Equal(t, len(bids) > 0, ok)
				require.Equal(t, winners[key], winner)
				if ok {
					require.True(t, all[winner].Writes && all[winner].To == key, "the winner did not bid")
					require.Equal(t, slices.Max(bids), all[winner].Value)
				}
			}
		}
	})
}

// FuzzKeyedPorts holds the rules' view of buckets, claims and totals to the oracle, and to the claims' own answers.
func FuzzKeyedPorts(f *testing.F) {
	seedKeys(f)
	f.Fuzz(func(t *testing.T, base, stride uint64, keys byte, data []byte) {
		all := keyAgents(base, stride, keys, data)
		buckets, claims := messaging.NewBuckets[int32](), messaging.NewClaims()
		var first []probe.KeyAgent
		everyPath(func(path string, how layer.RuleOption) {
			write := &probe.WriteKeys{To: buckets.Out(), Bids: claims.Out()}
			got := tickOver(t, all, func(p *agents.Population[probe.KeyAgent]) []*layer.Step {
				return []*layer.Step{layer.Each(p, write, how), layer.Each(p, &probe.ReadKeys{From: buckets.In(), Bids: claims.In()}, how)}
			})
			requireTotals(t, all, write, path)
			if path != "go" {
				require.Equal(t, first, got, path)
				return
			}
			first = got
			for i, a := range got {
				read := sentTo(all, a.From, -1)
				want := probe.KeyAnswers{Of: digestOf(read), Others: digestOf(sentTo(all, a.To, i)), Count: int32(len(read)), Taken: len(read) > 0}
				want.Winner, _ = claims.Winner(a.From)
				rival, _ := claims.Winner(a.To)
				want.Won = rival%(1<<turn.IDBits) == uint64(i+1)
				require.Equal(t, want, a.Got, "agent %d", i+1)
				if want.Won {
					require.Equal(t, slices.Max(sentTo(all, a.To, -1)), a.Value)
				}
			}
		})
	})
}

func requireTotals(t *testing.T, all []probe.KeyAgent, rule *probe.WriteKeys, path string) {
	var values []int32
	var sum int64
	for _, a := range all {
		if a.Writes {
			values, sum = append(values, a.Value), sum+2*int64(a.Value)+1
		}
	}
	require.Equal(t, sum, rule.Sum.Value(), path)
	require.Equal(t, float64(sum)/4, rule.Quarters.Value(), path)
	require.Equal(t, values == nil, rule.Least.IsEmpty(), path)
	if values != nil {
		require.Equal(t, float32(slices.Min(values)), rule.Least.Value(), path)
		require.Equal(t, int64(slices.Max(values)), rule.Greatest.Value(), path)
	}
}
