package machine

import "slices"

// File is the content of one assembly file.
type File struct {
	Functions []*Function

	pool  []Constant
	words []uint32
}

// Function is a finished function, in Go's stack-based calling convention.
type Function struct {
	Name string
	// Signature is the function's type in Go. It names only predeclared types.
	Signature string
	ISA       *ISA
	// FrameSize is the bytes of stack that it uses.
	FrameSize int
	// NoSplit says that it needs no check of the stack's size.
	NoSplit bool
	Code    []*Instruction
}

// Table is read-only data. Its size is a multiple of 8 bytes.
type Table struct {
	Name  string
	Words []uint32
}

// Constant is a vector of the widest instruction set, of which a narrower one reads the first lanes.
type Constant [16]uint32

const (
	poolName  = "shoalConstants"
	wordsName = "shoalWords"
)

// Tables returns the data that the functions refer to.
func (f *File) Tables() (tables []Table) {
	var pool []uint32
	for _, lanes := range f.pool {
		pool = append(pool, lanes[:]...)
	}
	words := slices.Concat(f.words, make([]uint32, len(f.words)%2))
	for _, t := range []Table{{poolName, pool}, {wordsName, words}} {
		if len(t.Words) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// Pool returns the address of consecutive vectors, which the file holds once.
func (f *File) Pool(vectors ...Constant) Mem {
	i := 0
	for i < len(f.pool) && !slices.Equal(f.pool[i:min(i+len(vectors), len(f.pool))], vectors) {
		i++
	}
	if i == len(f.pool) {
		f.pool = append(f.pool, vectors...)
	}
	return Mem{Area: Data, Name: poolName, Disp: LaneSize * len(Constant{}) * i}
}

// Word returns the address of one number, which the file holds once.
func (f *File) Word(bits uint32) Mem {
	if !slices.Contains(f.words, bits) {
		f.words = append(f.words, bits)
	}
	return Mem{Area: Data, Name: wordsName, Disp: LaneSize * slices.Index(f.words, bits)}
}
