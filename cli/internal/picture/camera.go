package picture

import (
	"image"
	"math"
	"slices"
)

// box is a region of a model's space.
type box struct{ low, high [3]float64 }

func (b box) side(axis int) float64 { return b.high[axis] - b.low[axis] }

// corner returns the corner whose axes are high where i has a bit set.
func (b box) corner(i int) (at [3]float64) {
	for axis := range at {
		at[axis] = b.low[axis] + float64(i>>axis&1)*b.side(axis)
	}
	return at
}

// fit returns a box around the marks, which a few far outliers do not stretch.
func fit(marks []mark) (b box) {
	for axis := range b.low {
		values := sorted(marks, func(m mark) float64 { return m.at[axis] })
		low, high := quantile(values, 0.02), quantile(values, 0.98)
		low, high = max(quantile(values, 0), low-(high-low)/2), min(quantile(values, 1), high+(high-low)/2)
		b.low[axis], b.high[axis] = low, high
	}
	margin := 0.02 * max(b.side(0), b.side(1), b.side(2))
	if far := max(math.Abs(b.low[0]), math.Abs(b.low[1]), math.Abs(b.low[2])); margin <= max(1e-15*far, 1e-150) {
		margin = max(1, 1e-6*far) // The marks are all on one spot.
	}
	for axis := range b.low {
		b.low[axis], b.high[axis] = b.low[axis]-margin, b.high[axis]+margin
	}
	return b
}

// sorted returns the values of a few thousand marks in order, less any that is too large to compute with.
func sorted(marks []mark, value func(mark) float64) []float64 {
	var values []float64
	for i := 0; i < len(marks); i += len(marks)/4096 | 1 {
		if v := value(marks[i]); math.Abs(v) < 1e150 {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return values
}

func quantile(sorted []float64, share float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[int(math.Round(share*float64(len(sorted)-1)))]
}

// camera projects a box onto a rectangle of pixels: from above if it is flat, and from a corner if it has three dimensions.
type camera struct {
	box
	is3D   bool
	scale  float64 // Pixels to a unit of length.
	centre point
	view   image.Rectangle
	reach  float64 // Half the box's diagonal.
}

func newCamera(b box, is3D bool, pixels int) camera {
	c := camera{box: b, is3D: is3D, scale: 1, reach: math.Hypot(math.Hypot(b.side(0), b.side(1)), b.side(2)) / 2}
	var width, height float64
	for i := range 8 {
		p, _ := c.project(b.corner(i))
		width, height = max(width, 2*p.x), max(height, 2*p.y)
	}
	c.scale = float64(pixels) / max(width, height)
	// A narrow box still leaves room for the caption.
	side := func(length float64) int { return max(int(math.Round(length*c.scale)), pixels/4) }
	c.view = image.Rect(0, 0, pixels, side(height))
	c.centre = point{float64(c.view.Dx()) / 2, float64(c.view.Dy()) / 2}
	if is3D {
		c.scale *= 0.95
	}
	return c
}

// project returns a position's place in the picture, and its depth: 0 at the back, 1 at the front.
func (c camera) project(at [3]float64) (p point, depth float64) {
	for axis := range at {
		at[axis] -= c.low[axis] + c.side(axis)/2
	}
	right, up := at[0], at[1]
	if c.is3D {
		const sinYaw, cosYaw, sinPitch, cosPitch = 0.4226, 0.9063, 0.3090, 0.9511 // 25° and 18°.
		away := at[0]*sinYaw + at[1]*cosYaw
		right, up = at[0]*cosYaw-at[1]*sinYaw, at[2]*cosPitch+away*sinPitch
		depth = 0.5 + (at[2]*sinPitch-away*cosPitch)/(2*c.reach)
	}
	return point{c.centre.x + right*c.scale, c.centre.y - up*c.scale}, depth
}

// spacing returns the mean distance between n agents that fill the box evenly.
func (c camera) spacing(n int) float64 {
	if c.is3D {
		return math.Cbrt(c.side(0) * c.side(1) * c.side(2) / float64(max(n, 1)))
	}
	return math.Sqrt(c.side(0) * c.side(1) / float64(max(n, 1)))
}
