package layer_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// colony has each kind of state that a tick leaves for the next: agents, ids, a list, a total, an order and a table.
// The checkpoints in testdata are of this model, so its names and fields must stay as they are.
type colony struct {
	*layer.Simulation
	ants  *agents.Population[colonyAnt]
	trail *messaging.Spatial2D[int32]
	store []int16
	meet  *colonyMeet
}

type colonyAnt struct {
	X, Y  float32
	Met   int32
	Queen bool
	Load  int
}

type colonyMeet struct {
	Trail messaging.In2D[int32]
	Total step.Sum[int64]
}

func (r *colonyMeet) Step(a *colonyAnt, c *step.Ctx) {
	for met := range r.Trail.Near(a.X, a.Y, 2) {
		a.Met += *met%2 + 1
	}
	a.X += c.Float32()
	r.Total.Add(c, int64(a.Met))
}

type colonyMark struct{ Trail messaging.Out2D[int32] }

func (r *colonyMark) Step(a *colonyAnt, c *step.Ctx) { r.Trail.Emit(c, a.Met, a.X, a.Y) }

func newColony(tb testing.TB, ants int, opts ...layer.Option) *colony {
	trail, err := messaging.NewSpatial2D[int32](2)
	require.NoError(tb, err)
	c := &colony{layer.New(opts...), agents.New[colonyAnt](agents.Named("ants")), trail, make([]int16, 3), &colonyMeet{Trail: trail.In()}}
	require.NoError(tb, c.ants.Append(ants, func(i int, a *colonyAnt) { *a = colonyAnt{Y: float32(i), Queen: i == 1} }))
	c.Register("store", layer.Slice(c.store))
	c.Add("meet", layer.Each(c.ants, c.meet)) // It reads the last tick's messages.
	c.Add("mark", layer.Each(c.ants, &colonyMark{trail.Out()}))
	c.Add("work", layer.Agents(c.ants, c, func(a *colonyAnt, t *layer.Turn[colonyAnt, *colony]) {
		c.store[t.IntN(3)]++
		if a.Load -= int(c.store[0]); t.ID() == t.Tick()+1 && !a.Queen {
			t.Die()
			t.Insert(colonyAnt{Y: a.Y})
		}
	}).In(layer.Uniform))
	return c
}

var colonyLabel = layer.Label{Model: "colony", Notes: map[string]string{"ants": "4", "bytes": "\x00\xff"}}

func (c *colony) saved(tb testing.TB) []byte {
	var file bytes.Buffer
	require.NoError(tb, c.WriteCheckpoint(&file, colonyLabel))
	return file.Bytes()
}

func readCheckpoint(t *testing.T, file []byte) *layer.Checkpoint {
	checkpoint, err := layer.ReadCheckpoint(bytes.NewReader(file))
	require.NoError(t, err)
	return checkpoint
}

func TestCheckpointResumesToTheSameBits(t *testing.T) {
	const ants = 3000
	whole := newColony(t, ants, layer.Seed(1<<63+1), layer.Workers(1))
	require.NoError(t, whole.Run(t.Context(), 2))
	checkpoint := readCheckpoint(t, whole.saved(t))
	assert.Equal(t, colonyLabel, checkpoint.Label)
	require.NoError(t, whole.Run(t.Context(), 1))

	resumed := newColony(t, 0, layer.Workers(7))
	require.NoError(t, resumed.Restore(checkpoint, "colony"))
	require.NoError(t, resumed.Run(t.Context(), 1))
	assert.True(t, bytes.Equal(whole.saved(t), resumed.saved(t)))
}

func TestCheckpointPartsSpanBlocks(t *testing.T) {
	saved, loaded := make([]int32, 700_000), make([]int32, 700_000)
	for i := range saved {
		saved[i] = int32(i)
	}
	from, to := layer.New(), layer.New()
	from.Register("table", layer.Slice(saved))
	to.Register("table", layer.Slice(loaded))
	var file bytes.Buffer
	require.NoError(t, from.WriteCheckpoint(&file, layer.Label{}))
	require.NoError(t, to.Restore(readCheckpoint(t, file.Bytes()), ""))
	assert.True(t, slices.Equal(saved, loaded))
}

func TestCheckpointRefusesEveryTruncationAndFlippedBit(t *testing.T) {
	file := newColony(t, 2).saved(t)
	for n := range file {
		_, err := layer.ReadCheckpoint(bytes.NewReader(file[:n]))
		require.ErrorIs(t, err, layer.ErrCheckpoint)
		require.ErrorContains(t, err, "truncated")

		altered := slices.Clone(file)
		altered[n] ^= 1 << (n % 8)
		_, err = layer.ReadCheckpoint(bytes.NewReader(altered))
		require.ErrorIs(t, err, layer.ErrCheckpoint, "byte %d", n)
	}
	for reason, altered := range map[string][]byte{
		"more follows its end":    append(slices.Clone(file), 0),
		"format version 3":        slices.Concat(file[:8], []byte{3}, file[9:]),
		"some other kind of file": []byte("x,y\n"),
		"claims 4294967295 bytes": slices.Concat(file[:12], []byte{255, 255, 255, 255}),
		"fails its checksum":      bytes.Replace(file, []byte(`"tick":0`), []byte(`"tick":1`), 1),
	} {
		_, err := layer.ReadCheckpoint(bytes.NewReader(altered))
		assert.ErrorContains(t, err, reason)
	}
}

func TestCheckpointOfAnotherModelIsRefused(t *testing.T) {
	checkpoint := readCheckpoint(t, newColony(t, 2).saved(t))
	c := newColony(t, 3)
	require.ErrorContains(t, c.Restore(checkpoint, "hive"), `holds the model "colony", not "hive"`)
	c.Register("weather", layer.Value(new(0)))
	require.ErrorContains(t, c.Restore(checkpoint, "colony"), "lacks the model's state model/weather")
	assert.Equal(t, 3, c.ants.Len())
	require.ErrorContains(t, newColony(t, 2).Restore(readCheckpoint(t, c.saved(t)), "colony"), "no place for its state model/weather")

	other := layer.New()
	other.Include(agents.New[struct{ X, Y int32 }](agents.Named("ants")))
	require.ErrorContains(t, other.Restore(checkpoint, "colony"), "the model's have (X int32, Y int32)")

	longer := newColony(t, 2)
	longer.Register("weather", layer.Slice(make([]int, 2)))
	require.ErrorIs(t, longer.Restore(readCheckpoint(t, c.saved(t)), "colony"), layer.ErrCheckpoint)
	require.ErrorIs(t, longer.Run(t.Context(), 1), layer.ErrTorn, "half a state must not run")
}

func TestRunSaving(t *testing.T) {
	c, path := newColony(t, 4), filepath.Join(t.TempDir(), "c")
	var saves []uint64
	saving := layer.Checkpoints{Path: path, Label: colonyLabel, Every: 3, Before: func() error {
		saves = append(saves, c.Tick())
		return nil
	}}
	savedTick := func() uint64 {
		checkpoint, err := layer.OpenCheckpoint(path)
		require.NoError(t, err)
		return checkpoint.Tick
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	enough := errors.New("enough")
	c.Add("events", layer.Model(func(tick *layer.Context) error {
		switch tick.Tick() {
		case 9:
			cancel(enough)
			time.Sleep(30 * time.Millisecond)
		case 13:
			return enough
		}
		return nil
	}))
	c.Add("after", layer.Each(c.ants, &colonyMeet{Trail: c.trail.In()}))

	require.NoError(t, c.RunSaving(ctx, 7, saving))
	assert.Equal(t, []uint64{3, 6, 7}, saves)
	require.ErrorIs(t, c.RunSaving(ctx, 100, saving), enough)
	assert.EqualValues(t, 10, savedTick(), "the cancelled tick was finished")

	saving.Every, saving.Interval, saves = 0, time.Nanosecond, nil
	require.ErrorIs(t, c.RunSaving(t.Context(), 100, saving), enough)
	assert.Equal(t, []uint64{11, 12, 13}, saves)
	require.ErrorIs(t, c.SaveCheckpoint(path, colonyLabel), layer.ErrTorn)
	assert.EqualValues(t, 13, savedTick(), "a failed tick is not saved")
}

func ExampleSimulation_RunSaving() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir) //nolint:errcheck // Only scratch.
	path := filepath.Join(dir, "counter.checkpoint")

	build := func(count *int) *layer.Simulation {
		sim := layer.New()
		sim.Register("count", layer.Value(count))
		sim.Add("count", layer.Model(func(*layer.Context) error { *count += 2; return nil }))
		return sim
	}
	saving := layer.Checkpoints{Path: path, Label: layer.Label{Model: "counter"}, Interval: time.Minute}
	fmt.Println(build(new(0)).RunSaving(context.Background(), 10, saving))

	var count int
	sim := build(&count)
	checkpoint, _ := layer.OpenCheckpoint(path)
	err := sim.Restore(checkpoint, "counter")
	fmt.Println(err, sim.Tick(), count)
	// Output:
	// <nil>
	// <nil> 10 20
}
