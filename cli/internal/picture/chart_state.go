package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// State returns all that has been added, for a checkpoint to hold. Its size is bounded, as the chart's is.
func (c *Chart) State() []byte {
	var numbers []float64
	for _, spans := range c.spans {
		for _, s := range spans {
			numbers = append(numbers, s.low.x, s.low.y, s.high.x, s.high.y)
		}
	}
	state := binary.LittleEndian.AppendUint32(c.stateHeader(), uint32(c.added))
	state, _ = binary.Append(state, binary.LittleEndian, numbers) // It fails only for other types.
	return state
}

func (c *Chart) stateHeader() []byte { return fmt.Appendf(nil, "%q\n", c.names) }

// Restore gives an empty chart a state, and reports whether that was the state of a chart of the same metrics.
func (c *Chart) Restore(state []byte) bool {
	state, ok := bytes.CutPrefix(state, c.stateHeader())
	if !ok || len(state) < 4 {
		return false
	}
	added, stride := int64(binary.LittleEndian.Uint32(state)), int64(1)
	for added > maxSpans*stride {
		stride *= 2
	}
	numbers := make([][4]float64, (added+stride-1)/stride)
	if len(state)-4 != len(c.names)*len(numbers)*32 || added != int64(int(added)) {
		return false
	}
	c.added, c.stride = int(added), int(stride)
	r := bytes.NewReader(state[4:])
	for m := range c.spans {
		_ = binary.Read(r, binary.LittleEndian, numbers) // The length is right.
		for _, n := range numbers {
			c.spans[m] = append(c.spans[m], span{point{n[0], n[1]}, point{n[2], n[3]}})
		}
	}
	return true
}
