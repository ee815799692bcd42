// Package picture draws a model's agents and charts its metrics.
//
//   - One frame: [NewScene], then [Scene.Draw].
//   - An animated GIF: [Animation].
//   - Metrics over time: [Chart].
package picture

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"reflect"
	"slices"

	"github.com/shoal/shoal/cli/internal/scalar"
	"github.com/shoal/shoal/cli/internal/spelling"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/buffer"
)

// Scene draws one run, frame after frame, from a camera that stays where the first frame put it.
type Scene struct {
	title  string
	style  model.Picture
	pixels int
	is3D   bool
	legend []string // The categories' names, if colours stand for categories.

	canvas    *canvas
	viewpoint viewpoint
	camera    camera
	radius    float64 // Of an agent, in pixels.
	marks     []mark
	order     []uint64
	low, high float64 // The values at the ends of the colour ramp.
}

// mark is an agent to draw.
type mark struct {
	at      [3]float64
	heading point
	value   float64 // What its colour stands for.
}

// NewScene checks that the populations can be drawn in that style, in a picture that many pixels wide.
func NewScene(title string, style model.Picture, populations []table.Population, pixels int) (*Scene, error) {
	s := &Scene{title: title, style: style, pixels: pixels, legend: style.Legend}
	var fields, names []string
	for _, p := range populations {
		names = append(names, p.Name)
		if position := table.Position(p.Fields); position[0] != "" && position[1] != "" {
			fields = append(fields, p.Fields...)
			s.is3D = s.is3D || position[2] != ""
		}
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf("%s cannot be drawn: its agents have no fields x and y", title)
	}
	slices.Sort(fields)
	fields = slices.Compact(fields)
	for _, field := range []*string{&s.style.Colour, &s.style.Heading[0], &s.style.Heading[1]} {
		if *field == "" {
			continue
		}
		i, err := spelling.Find("field", *field, fields)
		if err != nil {
			return nil, err
		}
		*field = fields[i]
	}
	if style.Colour == "" && !s.byDirection() {
		s.legend = names
	}
	return s, nil
}

func (s *Scene) byDirection() bool { return s.style.Colour == "" && s.style.Heading[0] != "" }

// Draw returns a picture of the populations, which is valid until the next call.
func (s *Scene) Draw(populations []table.Population, tick uint64) (*image.RGBA, error) {
	s.collect(populations)
	if s.canvas == nil {
		if err := s.aim(s.survey()); err != nil {
			return nil, err
		}
	}
	if s.legend == nil && !s.byDirection() {
		values := sorted(s.marks, func(m mark) float64 { return m.value })
		s.low, s.high = quantile(values, 0.01), quantile(values, 0.99)
	}
	s.canvas.clip = s.camera.view
	s.canvas.fill(s.camera.view, night)
	s.drawGround()
	if s.is3D {
		s.draw3D()
	} else {
		s.drawFlat()
	}
	s.canvas.clip = s.canvas.Bounds()
	s.drawCaption(tick)
	return s.canvas.RGBA, nil
}

func (s *Scene) collect(populations []table.Population) {
	s.marks = s.marks[:0]
	for kind, p := range populations {
		position := table.Position(p.Fields)
		if position[0] == "" || position[1] == "" {
			continue
		}
		x, y, z := p.Column(position[0]), p.Column(position[1]), p.Column(position[2])
		vx, vy, colour := p.Column(s.style.Heading[0]), p.Column(s.style.Heading[1]), p.Column(s.style.Colour)
		if !slices.Contains(s.legend, "") { // Otherwise most agents may be hidden.
			s.marks = buffer.Grow(s.marks, len(p.IDs))
		}
		for row := range p.IDs {
			m := mark{[3]float64{at(x, row), at(y, row), at(z, row)}, point{at(vx, row), -at(vy, row)}, float64(kind)}
			switch {
			case colour.IsValid():
				m.value = at(colour, row)
			case s.style.Colour != "":
				m.value = math.NaN()
			}
			if i, ok := s.category(m); !ok || s.legend[i] != "" {
				s.marks = append(buffer.Grow(s.marks, 1), m)
			}
		}
	}
}

// at reads a column, which is all zeros if the population lacks it.
func at(column reflect.Value, row int) float64 {
	if !column.IsValid() {
		return 0
	}
	return scalar.Float(column.Index(row))
}

func (s *Scene) category(m mark) (i int, ok bool) {
	if m.value >= 0 && m.value < float64(len(s.legend)) {
		return int(m.value), true
	}
	return 0, false
}

// viewpoint is what the first frame fixes for all the others.
type viewpoint struct {
	Low, High [3]float64 // The corners of the box that is in view.
	Agents    uint32
}

// survey returns the viewpoint that suits the marks.
func (s *Scene) survey() viewpoint {
	inView := box{high: [3]float64{s.style.Width, s.style.Height, s.style.Depth}}
	if !(s.style.Width > 0 && s.style.Height > 0) || s.is3D && !(s.style.Depth > 0) {
		inView = fit(s.marks)
	}
	return viewpoint{inView.low, inView.high, uint32(len(s.marks))}
}

// aim places the camera and sizes the agents.
func (s *Scene) aim(from viewpoint) (err error) {
	s.viewpoint, s.camera = from, newCamera(box{from.Low, from.High}, s.is3D, s.pixels)
	pixels := float64(s.pixels)
	s.radius = min(s.camera.spacing(int(from.Agents))*s.camera.scale*0.25, pixels/90)
	if s.style.Size > 0 || s.style.Cells {
		s.radius = min(cmp.Or(s.style.Size, 1)/2*s.camera.scale, pixels/4)
	}
	s.radius = max(s.radius, 0.55)
	textSize := max(pixels/44, 11)
	s.canvas, err = newCanvas(s.pixels, s.camera.view.Dy()+int(2.3*textSize), textSize)
	return err
}

func (s *Scene) colours() ramp {
	switch {
	case s.legend != nil:
		return hues[:min(len(s.legend), len(hues))]
	case s.byDirection():
		return wheel.sample(25)
	}
	return heat.sample(24)
}

func (s *Scene) colour(m mark) color.RGBA {
	if i, ok := s.category(m); ok {
		return hues[i%len(hues)]
	}
	switch {
	case s.legend != nil:
		return muted
	case s.byDirection():
		return wheel.at(math.Atan2(m.heading.y, m.heading.x)/(2*math.Pi) + 0.5)
	case s.high == s.low && m.value == s.low:
		return heat.at(0.5)
	}
	return heat.at((m.value - s.low) / (s.high - s.low))
}

func (s *Scene) drawGround() {
	ground, view := s.style.Ground, s.camera.view
	if ground.At == nil || s.is3D {
		return
	}
	corner, _ := s.camera.project(s.camera.low)
	for y := range view.Dy() {
		row := math.Floor((corner.y - float64(y) - 0.5) / (s.camera.side(1) * s.camera.scale) * float64(ground.Rows))
		for x := range view.Dx() {
			column := math.Floor((float64(x) + 0.5 - corner.x) / (s.camera.side(0) * s.camera.scale) * float64(ground.Columns))
			if row >= 0 && row < float64(ground.Rows) && column >= 0 && column < float64(ground.Columns) {
				s.canvas.SetRGBA(x, y, ramp{bare, grown}.at(ground.At(int(column), int(row))))
			}
		}
	}
}

func (s *Scene) drawFlat() {
	for _, m := range s.marks {
		if s.style.Cells {
			m.at[0], m.at[1] = m.at[0]+0.5, m.at[1]+0.5
		}
		p, _ := s.camera.project(m.at)
		speed := math.Hypot(m.heading.x, m.heading.y)
		switch {
		case s.style.Cells && s.style.Ground.At == nil:
			s.drawCell(p, s.colour(m))
		case speed > 0 && s.radius >= 1.2:
			s.canvas.dart(p, point{m.heading.x / speed, m.heading.y / speed}, 1.4*s.radius, s.colour(m))
		default:
			s.canvas.disc(p, s.radius, s.colour(m))
		}
	}
}

// drawCell fills whole pixels, which keeps a grid crisp, and leaves a gap between cells that are large.
func (s *Scene) drawCell(p point, colour color.RGBA) {
	if s.canvas.around(p, s.radius).Empty() {
		return
	}
	edge := func(v float64) int { return int(math.Floor(v + 0.5 + 1e-6)) }
	cell := image.Rect(edge(p.x-s.radius), edge(p.y-s.radius), edge(p.x+s.radius), edge(p.y+s.radius))
	if s.radius >= 3 {
		cell.Max = cell.Max.Sub(image.Pt(1, 1))
	}
	cell = cell.Intersect(s.canvas.clip)
	for y := cell.Min.Y; y < cell.Max.Y; y++ {
		for x := cell.Min.X; x < cell.Max.X; x++ {
			s.canvas.SetRGBA(x, y, colour)
		}
	}
}

// draw3D paints the box's edges and then the agents from back to front, the far ones dimmer.
func (s *Scene) draw3D() {
	for corner := range 8 {
		for bit := 1; bit < 8; bit *= 2 {
			if corner&bit == 0 {
				from, _ := s.camera.project(s.camera.corner(corner))
				to, _ := s.camera.project(s.camera.corner(corner | bit))
				s.canvas.line(from, to, 1, faint)
			}
		}
	}
	s.order = buffer.Grow(s.order[:0], len(s.marks))
	for i, m := range s.marks {
		if _, depth := s.camera.project(m.at); !math.IsNaN(depth) {
			s.order = append(s.order, uint64(min(max(depth, 0), 1)*(1<<30))<<32|uint64(i))
		}
	}
	slices.Sort(s.order)
	for _, key := range s.order {
		m := s.marks[uint32(key)]
		p, depth := s.camera.project(m.at)
		s.canvas.ball(p, s.radius, mix(night, s.colour(m), min(max(1.5*depth-0.1, 0.15), 1)))
	}
}
