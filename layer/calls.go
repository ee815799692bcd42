package layer

import (
	"errors"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/shoal/shoal/internal/codec"
)

// calls counts the calls of [Simulation.Do] since the last tick, by name, so that each draws fresh numbers.
type calls struct{ byName map[string]uint64 }

// next returns the number of earlier calls, and counts this one.
func (c *calls) next(name string) uint64 {
	if c.byName == nil {
		c.byName = map[string]uint64{}
	}
	c.byName[name]++
	return c.byName[name] - 1
}

func (c *calls) forget() {
	if len(c.byName) > 0 {
		clear(c.byName)
	}
}

// SaveState writes a slice of the counts, and then each name as a slice of bytes.
func (c *calls) SaveState(w io.Writer) error {
	names := slices.Sorted(maps.Keys(c.byName))
	counts := make([]uint64, len(names))
	for i, name := range names {
		counts[i] = c.byName[name]
	}
	err := codec.WriteSlice(w, counts)
	for _, name := range names {
		err = errors.Join(err, codec.WriteSlice(w, []byte(name)))
	}
	return err
}

func (c *calls) LoadState(r io.Reader) error {
	counts, err := codec.ReadSlice[uint64](r, math.MaxInt)
	if err != nil {
		return err
	}
	c.byName = map[string]uint64{}
	for _, count := range counts {
		name, err := codec.ReadSlice[byte](r, math.MaxInt)
		if err != nil {
			return err
		}
		c.byName[string(name)] = count
	}
	return nil
}
