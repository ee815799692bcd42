package rng

// BatchSize is the most streams in a [Batch].
const BatchSize = 64

// Batch starts many streams at once, on the vector path. It pays where each draws only a few numbers, as agents do, and
// would otherwise wait for a block of its own. Its zero value is empty.
type Batch struct {
	key   Key
	n     int
	ids   [BatchSize]uint64
	words [4][BatchSize]uint32
}

// Load makes the first four words of each id's stream. It panics on more than [BatchSize] ids.
func (b *Batch) Load(key Key, ids []uint64) {
	n, w := len(ids), &b.words
	if n > BatchSize {
		panic("rng: a Batch holds at most BatchSize ids")
	}
	must(fillFirstBlocks(w[0][:n], w[1][:n], w[2][:n], w[3][:n], key, ids))
	b.key, b.n = key, copy(b.ids[:], ids)
}

// Start sets s to the start of the stream of the ith id loaded. It panics if there is no such id.
func (b *Batch) Start(s *Stream, i int) {
	s.key, s.id, s.blocks = b.key, b.ids[:b.n][i], 1
	s.hold(block{b.words[0][i], b.words[1][i], b.words[2][i], b.words[3][i]})
}

// Reset sets s to key.Stream(id), in place.
func (s *Stream) Reset(key Key, id uint64) { s.key, s.id, s.blocks, s.left = key, id, 0, 0 }

// Drawn returns the number of words drawn since the start of the stream.
func (s *Stream) Drawn() uint64 { return 4*s.blocks - uint64(s.left) }
