package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// point is a place on a canvas, in pixels from its top left corner.
type point struct{ x, y float64 }

// canvas draws smooth shapes and text. A shape covers a pixel by its distance from the pixel's centre.
type canvas struct {
	*image.RGBA
	clip image.Rectangle // Shapes stay inside it.
	face font.Face
}

func newCanvas(width, height int, textSize float64) (*canvas, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: textSize, DPI: 72})
	bounds := image.Rect(0, 0, width, height)
	return &canvas{image.NewRGBA(bounds), bounds, face}, err
}

func (c *canvas) fill(r image.Rectangle, colour color.RGBA) {
	draw.Draw(c.RGBA, r.Intersect(c.clip), image.NewUniform(colour), image.Point{}, draw.Src)
}

// blend covers a share of a pixel, which may lie outside 0 to 1.
func (c *canvas) blend(x, y int, colour color.RGBA, share float64) {
	if share > 0 {
		c.SetRGBA(x, y, mix(c.RGBAAt(x, y), colour, min(share, 1)))
	}
}

// around returns the pixels within reach of p. It is empty for a point that is far off or not finite.
func (c *canvas) around(p point, reach float64) image.Rectangle {
	const far = 1 << 20
	if !(math.Abs(p.x)+math.Abs(p.y)+reach < far) {
		return image.Rectangle{}
	}
	return image.Rect(int(p.x-reach-0.5), int(p.y-reach-0.5), int(p.x+reach+1.5), int(p.y+reach+1.5)).Intersect(c.clip)
}

func (c *canvas) disc(p point, radius float64, colour color.RGBA) {
	box := c.around(p, radius)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			dx, dy := float64(x)+0.5-p.x, float64(y)+0.5-p.y
			c.blend(x, y, colour, radius+0.5-math.Sqrt(dx*dx+dy*dy))
		}
	}
}

// ball is a disc that is lit from the top left.
func (c *canvas) ball(p point, radius float64, colour color.RGBA) {
	box := c.around(p, radius)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			dx, dy := (float64(x)+0.5-p.x)/radius, (float64(y)+0.5-p.y)/radius
			d2 := dx*dx + dy*dy
			light := 0.45 - 0.3*dx - 0.35*dy + 0.5*math.Sqrt(max(1-d2, 0))
			c.blend(x, y, mix(night, colour, min(max(light, 0.15), 1)), radius+0.5-radius*math.Sqrt(d2))
		}
	}
}

// dart is a triangle that points along the unit vector to.
func (c *canvas) dart(p, to point, radius float64, colour color.RGBA) {
	const sin, cos = 0.28, 0.96 // Of half the angle at the tip.
	box := c.around(p, 1.3*radius)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			dx, dy := float64(x)+0.5-p.x, float64(y)+0.5-p.y
			along, across := dx*to.x+dy*to.y, math.Abs(dy*to.x-dx*to.y)
			c.blend(x, y, colour, 0.5-max((along-1.2*radius)*sin+across*cos, -0.8*radius-along))
		}
	}
}

func (c *canvas) line(from, to point, width float64, colour color.RGBA) {
	ux, uy := to.x-from.x, to.y-from.y
	length2 := max(ux*ux+uy*uy, 1e-9)
	box := c.around(from, width).Union(c.around(to, width))
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			dx, dy := float64(x)+0.5-from.x, float64(y)+0.5-from.y
			t := min(max((dx*ux+dy*uy)/length2, 0), 1)
			dx, dy = dx-t*ux, dy-t*uy
			c.blend(x, y, colour, width/2+0.5-math.Sqrt(dx*dx+dy*dy))
		}
	}
}

// text writes from x, on the baseline y, and returns where it ends.
func (c *canvas) text(x, y int, s string, colour color.RGBA) int {
	d := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(colour), Face: c.face, Dot: fixed.P(x, y)}
	d.DrawString(s)
	return d.Dot.X.Ceil()
}

func (c *canvas) textWidth(s string) int { return font.MeasureString(c.face, s).Ceil() }
