package picture

import (
	"fmt"
	"image"
	"strconv"
)

// drawCaption writes the title and the tick below the view, and to their right what the colours mean.
func (s *Scene) drawCaption(tick uint64) {
	c := s.canvas
	strip := image.Rect(0, s.camera.view.Max.Y, s.pixels, c.Bounds().Max.Y)
	c.fill(strip, panel)
	gap, baseline := strip.Dy()/3, strip.Min.Y+strip.Dy()*2/3
	taken := c.text(c.text(gap, baseline, s.title, ink)+gap, baseline, fmt.Sprintf("tick %d", tick), muted)

	// The key is laid out from the right, for as long as there is room.
	x, middle := s.pixels-gap, (strip.Min.Y+strip.Max.Y)/2
	room := func(width int) bool {
		x -= width + gap/2
		return x > taken
	}
	label := func(text string) {
		if room(c.textWidth(text)) {
			c.text(x, baseline, text, muted)
		}
	}
	bar := func(colours ramp) {
		if width := 6 * gap; room(width) {
			for i := range width {
				c.fill(image.Rect(x+i, middle-gap/3, x+i+1, middle+gap/3+1), colours.at(float64(i)/float64(width-1)))
			}
		}
	}
	switch {
	case s.legend != nil:
		for i := len(s.legend) - 1; i >= 0; i-- {
			if s.legend[i] == "" {
				continue
			}
			if label(s.legend[i]); room(gap) {
				c.disc(point{float64(x + gap/2), float64(middle)}, float64(gap)/2.4, hues[i%len(hues)])
			}
			x -= gap / 2
		}
	case s.byDirection():
		bar(wheel)
		label("direction")
	default:
		label(strconv.FormatFloat(s.high, 'g', 3, 64))
		bar(heat)
		label(strconv.FormatFloat(s.low, 'g', 3, 64))
		label(s.style.Colour + " ")
	}
}
