//shoal:shared

package turn

import "github.com/shoal/shoal/rng"

// IDBits is the number of bits that an agent's id may fill.
const IDBits = 48

// Turn is the whole content of a step.Ctx.
type Turn struct {
	Seed       uint64  `slot:"seed"`
	Tick       uint64  `slot:"tick"`
	Key        rng.Key `slot:"key"`
	Population uint64  `slot:"population"` // As Sender(population, 0) gives it.
	Agent      Agent   `slot:"agent"`
}

// Agent is the part of a Turn that differs between agents. The compiler keeps it in lanes.
type Agent struct {
	ID     uint64
	Row    int32
	Dead   bool `slot:"dead"`
	Stream rng.Stream
}

// Enter starts an agent's turn. Compiled rules begin with it too.
func (t *Turn) Enter(id uint64, row int32) {
	t.Agent = Agent{ID: id, Row: row, Stream: t.Key.Stream(id)}
}

// Sender returns a number for an agent that is unique across a simulation's populations.
func Sender(population uint16, id uint64) uint64 { return uint64(population)<<IDBits | id }
