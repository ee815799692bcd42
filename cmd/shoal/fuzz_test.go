package main

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

// split and join follow docs/checkpoints.md, and not the code that they test.
func split(file []byte) (parts [][]byte) {
	var part []byte
	for rest := file[12:]; len(rest) > 0; {
		size := int(binary.LittleEndian.Uint32(rest))
		if part, rest = append(part, rest[4:4+size]...), rest[8+size:]; size == 0 {
			parts, part = append(parts, part), nil
		}
	}
	return parts
}

func join(parts [][]byte) []byte {
	file := []byte("\x89SHOAL\r\n\x02\x00\x00\x00")
	castagnoli := crc32.MakeTable(crc32.Castagnoli)
	sum := crc32.Checksum(file, castagnoli)
	block := func(data []byte) {
		framed := append(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), data...)
		sum = crc32.Update(sum, castagnoli, framed)
		file = binary.LittleEndian.AppendUint32(append(file, framed...), sum)
	}
	for _, part := range parts {
		if len(part) > 0 {
			block(part)
		}
		block(nil)
	}
	return file
}

func tiny(tb testing.TB, m *model.Model) *model.Run {
	params := m.Defaults
	for name, value := range map[string]string{"agents": "4", "wolves": "2", "side": "6", "box": "6", "infected": "1"} {
		params, _ = params.With(name, value) // Each model has some of them.
	}
	r, err := m.New(params, nil, layer.Workers(1))
	require.NoError(tb, err, m.Name)
	return r
}

// FuzzCheckpoint replaces one part of a model's checkpoint, under a valid checksum, or else the whole file. That is
// refused, or gives a simulation that can be saved and run without a crash.
func FuzzCheckpoint(f *testing.F) {
	const wholeFile = 255
	var saved [][][]byte
	for i, m := range models {
		r := tiny(f, m)
		require.NoError(f, r.Until(f.Context(), 2))
		var file bytes.Buffer
		require.NoError(f, r.WriteCheckpoint(&file, layer.Label{Model: m.Name, Notes: map[string]string{"a": "b"}}))
		saved = append(saved, split(file.Bytes()))
		require.Equal(f, file.Bytes(), join(saved[i]), "the format is as documented")
		f.Add(uint8(i), uint8(wholeFile), file.Bytes())
		for j, part := range saved[i] {
			f.Add(uint8(i), uint8(j), part)
		}
	}
	f.Fuzz(func(t *testing.T, which, place uint8, data []byte) {
		i := int(which) % len(models)
		if place != wholeFile {
			parts := append([][]byte(nil), saved[i]...)
			parts[int(place)%len(parts)] = data
			data = join(parts)
		}
		r := tiny(t, models[i])
		checkpoint, err := layer.ReadCheckpoint(bytes.NewReader(data))
		if err == nil {
			err = r.Restore(checkpoint, models[i].Name)
		}
		if err != nil {
			require.ErrorIs(t, err, layer.ErrCheckpoint)
			return
		}
		r.Measure()
		if r.Run(t.Context(), 2) == nil { // A step may refuse what it finds, such as a NaN.
			require.NoError(t, r.WriteCheckpoint(&bytes.Buffer{}, checkpoint.Label))
		}
	})
}
