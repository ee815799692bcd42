package picture

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
)

// Animation collects a scene's frames, at a byte for each pixel, for a GIF that loops.
type Animation struct {
	scene   *Scene
	frames  []frame
	palette color.Palette
	nearest []int16 // For each colour cut to 6 bits a channel, its place in the palette plus 1, once known.
}

type frame struct {
	tick   uint64
	pixels *image.Paletted
	packed []byte // The pixels as a state holds them, once one has been asked for.
}

// NewAnimation returns an empty animation with a palette that suits the scene.
func NewAnimation(s *Scene) *Animation {
	return &Animation{scene: s, palette: s.colours().shades(), nearest: make([]int16, 1<<18)}
}

// Add appends the scene's picture of a tick, unless the animation has reached that tick already.
func (a *Animation) Add(tick uint64, picture *image.RGBA) {
	if n := len(a.frames); n > 0 && a.frames[n-1].tick >= tick {
		return
	}
	indexed := image.NewPaletted(picture.Bounds(), a.palette)
	for i := range indexed.Pix {
		c := picture.Pix[4*i:][:3]
		known := &a.nearest[int(c[0]>>2)<<12|int(c[1]>>2)<<6|int(c[2]>>2)]
		if *known == 0 {
			// Every colour that shares the entry gets the same shade, so that no frame depends on those before it.
			*known = int16(a.palette.Index(color.RGBA{c[0]&^3 | 2, c[1]&^3 | 2, c[2]&^3 | 2, 255})) + 1
		}
		indexed.Pix[i] = uint8(*known - 1)
	}
	a.frames = append(a.frames, frame{tick: tick, pixels: indexed})
}

// First returns the tick of the first frame, which must exist.
func (a *Animation) First() uint64 { return a.frames[0].tick }

// Thin keeps one frame in each stretch of that many ticks.
func (a *Animation) Thin(stride uint64) {
	first := a.First()
	a.frames = slices.CompactFunc(a.frames, func(f, g frame) bool { return (f.tick-first)/stride == (g.tick-first)/stride })
}

// Encode writes the GIF. It rests for a second on the last frame.
func (a *Animation) Encode(w io.Writer) error {
	const delay, rest = 5, 100 // Hundredths of a second.
	var all gif.GIF
	for _, f := range a.frames {
		all.Image, all.Delay = append(all.Image, f.pixels), append(all.Delay, delay)
		all.Config = image.Config{ColorModel: a.palette, Width: f.pixels.Rect.Dx(), Height: f.pixels.Rect.Dy()}
	}
	if n := len(all.Delay); n > 0 {
		all.Delay[n-1] = rest
	}
	return gif.EncodeAll(w, &all)
}
