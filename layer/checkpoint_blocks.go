package layer

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// A checkpoint is a magic number, a version, and parts. A part is blocks that end in an empty one. A block is its
// length, its bytes, and the CRC-32C of the file up to there, less the earlier checksums. See docs/checkpoints.md.
const (
	checkpointMagic   = "\x89SHOAL\r\n"
	checkpointVersion = 2
	maxBlock          = 1 << 20
)

// checksum follows the bytes of a file.
type checksum uint32

func (c *checksum) add(b []byte) {
	*c = checksum(crc32.Update(uint32(*c), crc32.MakeTable(crc32.Castagnoli), b))
}

// partWriter frames parts.
type partWriter struct {
	to  io.Writer
	sum checksum
	err error
}

func newPartWriter(to io.Writer) *partWriter {
	w := &partWriter{to: to}
	w.put(binary.LittleEndian.AppendUint32([]byte(checkpointMagic), checkpointVersion))
	return w
}

func (w *partWriter) put(b []byte) {
	if w.sum.add(b); w.err == nil {
		_, w.err = w.to.Write(b)
	}
}

func (w *partWriter) block(b []byte) {
	w.put(binary.LittleEndian.AppendUint32(nil, uint32(len(b))))
	w.put(b)
	sum := w.sum
	w.put(binary.LittleEndian.AppendUint32(nil, uint32(sum)))
	w.sum = sum
}

// Write makes blocks of b without copying it.
func (w *partWriter) Write(b []byte) (int, error) {
	for rest := b; len(rest) > 0; rest = rest[min(len(rest), maxBlock):] {
		w.block(rest[:min(len(rest), maxBlock)])
	}
	return len(b), w.err
}

// part writes what fill produces as one part.
func (w *partWriter) part(fill func(io.Writer) error) error {
	small := bufio.NewWriterSize(w, 1<<14) // Gathers small writes into one block.
	if err := fill(small); err != nil {
		return err
	}
	_ = small.Flush() // Its error is w.err.
	w.block(nil)
	return w.err
}

// part is the blocks of a part that has been read.
type part [][]byte

func (p part) reader() io.Reader {
	blocks := make([]io.Reader, len(p))
	for i, block := range p {
		blocks[i] = bytes.NewReader(block)
	}
	return io.MultiReader(blocks...)
}

// partReader reads parts and verifies them. It takes at most a block of memory ahead of the bytes that arrive.
type partReader struct {
	from    io.Reader
	sum     checksum
	offset  int64
	version uint32
}

func newPartReader(from io.Reader) (*partReader, error) {
	r := &partReader{from: bufio.NewReader(from)}
	magic, err := r.take(len(checkpointMagic))
	if string(magic) != checkpointMagic[:len(magic)] {
		return nil, fmt.Errorf("%w: it is some other kind of file", ErrCheckpoint)
	} else if err != nil {
		return nil, err
	}
	r.version, err = r.uint32()
	if err == nil && (r.version < 1 || r.version > checkpointVersion) {
		err = fmt.Errorf("%w: it is of format version %d, and this shoal reads 1 to %d", ErrCheckpoint, r.version, checkpointVersion)
	}
	return r, err
}

func (r *partReader) take(n int) ([]byte, error) {
	b := make([]byte, n)
	n, err := io.ReadFull(r.from, b)
	r.offset += int64(n)
	r.sum.add(b[:n])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w: it is truncated: it ends after %d bytes", ErrCheckpoint, r.offset)
	}
	return b[:n], err
}

func (r *partReader) uint32() (uint32, error) {
	b, err := r.take(4)
	if err != nil {
		return 0, err
	}
	return binary.LittleEndian.Uint32(b), nil
}

func (r *partReader) part() (p part, err error) {
	for {
		block, err := r.block()
		if err != nil || len(block) == 0 {
			return p, err
		}
		p = append(p, block)
	}
}

func (r *partReader) block() ([]byte, error) {
	began := r.offset
	size, err := r.uint32()
	if err != nil {
		return nil, err
	}
	if size > maxBlock {
		return nil, fmt.Errorf("%w: it was altered or damaged: the block at byte %d claims %d bytes", ErrCheckpoint, began, size)
	}
	block, err := r.take(int(size))
	if err != nil {
		return nil, err
	}
	want := r.sum
	sum, err := r.uint32()
	if r.sum = want; err == nil && checksum(sum) != want {
		err = fmt.Errorf("%w: it was altered or damaged: the block at byte %d fails its checksum", ErrCheckpoint, began)
	}
	return block, err
}

func (r *partReader) end() error {
	if !exhausted(r.from) {
		return fmt.Errorf("%w: it was altered: more follows its end at byte %d", ErrCheckpoint, r.offset)
	}
	return nil
}

func exhausted(r io.Reader) bool {
	n, _ := io.ReadFull(r, make([]byte, 1))
	return n == 0
}
