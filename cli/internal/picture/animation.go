package picture

import (
	"image"
	"image/color"
	"image/gif"
	"io"
)

// Animation collects a scene's frames, at a byte for each pixel, for a GIF that loops.
type Animation struct {
	gif     gif.GIF
	palette color.Palette
	nearest []int16 // For each colour cut to 6 bits a channel, its place in the palette plus 1, once known.
}

// NewAnimation returns an empty animation with a palette that suits the scene.
func NewAnimation(s *Scene) *Animation {
	return &Animation{palette: s.colours().shades(), nearest: make([]int16, 1<<18)}
}

// Add appends a frame.
func (a *Animation) Add(frame *image.RGBA) {
	indexed := image.NewPaletted(frame.Bounds(), a.palette)
	for i := range indexed.Pix {
		c := frame.Pix[4*i:][:3]
		known := &a.nearest[int(c[0]>>2)<<12|int(c[1]>>2)<<6|int(c[2]>>2)]
		if *known == 0 {
			*known = int16(a.palette.Index(color.RGBA{c[0], c[1], c[2], 255})) + 1
		}
		indexed.Pix[i] = uint8(*known - 1)
	}
	const delay = 5 // Hundredths of a second.
	a.gif.Image, a.gif.Delay = append(a.gif.Image, indexed), append(a.gif.Delay, delay)
	a.gif.Config = image.Config{ColorModel: a.palette, Width: frame.Bounds().Dx(), Height: frame.Bounds().Dy()}
}

// Encode writes the GIF. It rests for a second on the last frame.
func (a *Animation) Encode(w io.Writer) error {
	if n := len(a.gif.Delay); n > 0 {
		a.gif.Delay[n-1] = 100
	}
	return gif.EncodeAll(w, &a.gif)
}
