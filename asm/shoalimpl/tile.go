package shoalimpl

const (
	// MaxLanes is the width of the widest tile.
	MaxLanes = 16
	// MaxHits is the most candidates in one batch. It keeps a call to assembly short.
	MaxHits = 1024
)

// Tile is where a compiled kernel asks for the messages near its lanes' agents, and where it is answered.
// The answer comes in batches. Over all batches, each lane is offered every message within its radius, once, in
// ascending order of index. It may be offered others too: the kernel tests each distance itself. A search for the nearest
// messages offers only those, in order of distance, so a kernel must keep the order of the hits and assume no other.
type Tile struct {
	// X, Y, Z and R are the queries. Lanes outside Active hold garbage. The first answer wraps the positions into a
	// periodic box, in place.
	X, Y, Z, R [MaxLanes]float32
	// Hits[:Count] are the batch's candidates, as indexes of sorted messages. The rest is room for whole-vector stores.
	Hits [MaxHits + 4*MaxLanes]int32

	Active uint32 // One bit for each lane that asks; never zero.
	Fresh  uint32 // 1 asks for the first batch of new queries, 0 for the next batch.
	Width  uint32 // The kernel's lanes: 1 (the portable twin), 8 or 16.
	Cost   uint32 // Vector operations that the kernel spends on a candidate: how much filtering is worth.

	Count uint32 // The batch's size; may be zero.
	Lanes uint32 // The lanes that the batch is for. Lanes far apart are served by separate batches.
	Seam  uint32 // 1 if an offset may need wrapping, else 0.
	More  uint32 // 1 if another batch follows, else 0.
}
