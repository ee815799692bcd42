package codec_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/codec"
)

type padded struct {
	Alive bool
	Count int
	Pair  [2]int16
	Phase complex64
}

func TestSavedFormIsPackedLittleEndian(t *testing.T) {
	var saved bytes.Buffer
	require.NoError(t, codec.WriteValue(&saved, padded{true, -2, [2]int16{1, -1}, complex(1, 2)}))
	require.Equal(t, []byte{
		1, 0, 0, 0, 0, 0, 0, 0,
		1,
		0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
		1, 0, 0xff, 0xff,
		0, 0, 0x80, 0x3f, 0, 0, 0, 0x40,
	}, saved.Bytes())
}

func codecRoundTrip[T any](t *testing.T, value func(i int) T) {
	for _, n := range []int{0, 1, 7, 100_000} {
		values := make([]T, n)
		for i := range values {
			values[i] = value(i)
		}
		var saved bytes.Buffer
		require.NoError(t, codec.WriteSlice(&saved, values))
		_, err := codec.ReadSlice[T](bytes.NewReader(saved.Bytes()[:saved.Len()-1]), n)
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)

		saved.WriteString("next")
		loaded, err := codec.ReadSlice[T](&saved, n)
		require.NoError(t, err)
		require.Equal(t, values, loaded)
		require.Equal(t, "next", saved.String())
	}
}

func TestSlicesReadBack(t *testing.T) {
	codecRoundTrip(t, func(i int) float32 { return float32(i) / 3 })
	codecRoundTrip(t, func(i int) bool { return i%3 == 0 })
	codecRoundTrip(t, func(int) struct{} { return struct{}{} })
	codecRoundTrip(t, func(i int) padded { return padded{i%2 == 0, -i, [2]int16{int16(i), 3}, complex(float32(i), 1)} })
}

func TestBadSlicesAreRefused(t *testing.T) {
	claim := func(n uint64, body ...byte) io.Reader {
		return bytes.NewReader(append(binary.LittleEndian.AppendUint64(nil, n), body...))
	}
	_, err := codec.ReadSlice[uint8](claim(3, 1, 2, 3), 2)
	require.ErrorIs(t, err, codec.ErrCorrupt)
	_, err = codec.ReadSlice[bool](claim(1, 2), 1)
	require.ErrorIs(t, err, codec.ErrCorrupt)
	_, err = codec.ReadValue[uint8](claim(0))
	require.ErrorIs(t, err, codec.ErrCorrupt)
	require.ErrorContains(t, codec.WriteSlice(io.Discard, []string{"a"}), "cannot be saved")

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = codec.ReadSlice[float64](claim(math.MaxInt32, 1, 2, 3), math.MaxInt32)
	runtime.ReadMemStats(&after)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}
