package picture

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"image"
	"io"
)

// State returns the frames, of which there must be one, for a checkpoint to hold. After a header come the scene's
// viewpoint and then, for each frame, its tick and its pixels as a DEFLATE stream. Each frame is compressed only once.
func (a *Animation) State() []byte {
	state, _ := binary.Append(a.stateHeader(), binary.LittleEndian, a.scene.viewpoint) // It fails only for other types.
	for i := range a.frames {
		f := &a.frames[i]
		if f.packed == nil {
			f.packed = pack(f.pixels.Pix)
		}
		state = append(binary.LittleEndian.AppendUint64(state, f.tick), f.packed...)
	}
	return state
}

func pack(pixels []byte) []byte {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed) // The level is valid, and a buffer cannot fail.
	_, _ = w.Write(pixels)
	_ = w.Close()
	return packed.Bytes()
}

func (a *Animation) stateHeader() []byte {
	return fmt.Appendf(nil, "%d %q %q\n", a.scene.pixels, a.scene.style.Colour, a.scene.legend)
}

// Restore gives an empty animation a state, and its scene the camera that drew it. It reports whether that was the
// state of at most limit frames with the same size and colours, and otherwise changes nothing.
func (a *Animation) Restore(state []byte, limit int) bool {
	state, ok := bytes.CutPrefix(state, a.stateHeader())
	r, scene := bytes.NewReader(state), *a.scene
	var from viewpoint
	if !ok || binary.Read(r, binary.LittleEndian, &from) != nil || scene.aim(from) != nil {
		return false
	}
	var frames []frame
	for len(frames) == 0 || r.Len() > 0 {
		f := frame{pixels: image.NewPaletted(scene.canvas.Bounds(), a.palette)}
		if len(frames) == limit || binary.Read(r, binary.LittleEndian, &f.tick) != nil || !unpack(f.pixels.Pix, r) {
			return false
		}
		frames = append(frames, f)
	}
	*a.scene, a.frames = scene, frames
	return true
}

// unpack reads one stream, and reports whether it fills the pixels exactly.
func unpack(pixels []byte, from *bytes.Reader) bool {
	r := flate.NewReader(from)
	_, err := io.ReadFull(r, pixels)
	_, end := io.ReadFull(r, make([]byte, 1))
	return err == nil && end == io.EOF
}
