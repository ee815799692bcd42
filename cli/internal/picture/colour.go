package picture

import (
	"image/color"
	"math"
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var (
	night = rgb(0x0b1020) // The background.
	panel = rgb(0x141b30)
	faint = rgb(0x2c3654)
	muted = rgb(0x8e9ab8)
	ink   = rgb(0xe6eaf5)
	bare  = rgb(0x1c1a1e)
	grown = rgb(0x1f5238)

	// hues tell categories apart. The first three differ in lightness too, for the colour-blind.
	hues = ramp{rgb(0x56b4e9), rgb(0xffa03c), rgb(0x9a5fc8), rgb(0x5fd08a), rgb(0xf0e442), rgb(0xf08fb8), rgb(0xe5484d), rgb(0xc8cedd)}
	// heat rises steadily in lightness.
	heat = ramp{rgb(0x4a4fc4), rgb(0x2f8fd0), rgb(0x2fc4a8), rgb(0xa5e05a), rgb(0xfdf07a)}
	// wheel ends where it begins, for directions.
	wheel = ramp{rgb(0xff7a6b), rgb(0xffc857), rgb(0x7be08a), rgb(0x3fd0e0), rgb(0x6f8fff), rgb(0xd67cf0), rgb(0xff7a6b)}
)

// mix returns the colour that is a share t of the way from a to b.
func mix(a, b color.RGBA, t float64) color.RGBA {
	share := int32(t * 256)
	part := func(a, b uint8) uint8 { return uint8(int32(a) + (int32(b)-int32(a))*share>>8) }
	return color.RGBA{part(a.R, b.R), part(a.G, b.G), part(a.B, b.B), 255}
}

// ramp is a series of colours.
type ramp []color.RGBA

// at returns the colour a share t along the ramp, or grey for NaN.
func (r ramp) at(t float64) color.RGBA {
	if math.IsNaN(t) {
		return muted
	}
	t = min(max(t, 0), 1) * float64(len(r)-1)
	i := min(int(t), len(r)-2)
	return mix(r[i], r[i+1], t-float64(i))
}

// sample returns n evenly spaced colours.
func (r ramp) sample(n int) ramp {
	colours := make(ramp, n)
	for i := range colours {
		colours[i] = r.at(float64(i) / float64(n-1))
	}
	return colours
}

// shades returns a GIF palette: the interface's own colours, and each of r at several levels over the background.
func (r ramp) shades() color.Palette {
	palette := color.Palette{night, panel, faint, muted}
	for _, c := range append(ramp{panel, ink}.sample(7)[1:], ramp{bare, grown}.sample(6)...) {
		palette = append(palette, c)
	}
	levels := min((255-len(palette))/len(r), 8)
	for _, c := range r {
		for level := 1; level <= levels; level++ {
			palette = append(palette, mix(night, c, float64(level)/float64(levels)))
		}
	}
	return palette
}
