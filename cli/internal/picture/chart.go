package picture

import (
	"errors"
	"image"
	"math"
	"strconv"
)

// maxSpans bounds a chart's memory, at about two spans for each pixel across.
const maxSpans = 2048

// Chart plots metrics against the tick, each in a panel of its own. However long the run, it keeps every extreme.
type Chart struct {
	title  string
	names  []string
	spans  [][]span // For each metric.
	stride int      // Samples to a span.
	added  int
}

// span sums up consecutive samples by their least and greatest.
type span struct{ low, high point }

func (s span) join(t span) span {
	if t.low.y < s.low.y || math.IsNaN(s.low.y) {
		s.low = t.low
	}
	if t.high.y > s.high.y || math.IsNaN(s.high.y) {
		s.high = t.high
	}
	return s
}

// NewChart returns an empty chart of the named metrics.
func NewChart(title string, names []string) (*Chart, error) {
	if len(names) == 0 {
		return nil, errors.New("there are no metrics to chart")
	}
	return &Chart{title: title, names: names, spans: make([][]span, len(names)), stride: 1}, nil
}

// Add appends a value for each metric. One that is not finite leaves a gap.
func (c *Chart) Add(tick uint64, values []float64) {
	if c.added == maxSpans*c.stride {
		for m, spans := range c.spans {
			for i := range maxSpans / 2 {
				spans[i] = spans[2*i].join(spans[2*i+1])
			}
			c.spans[m] = spans[:maxSpans/2]
		}
		c.stride *= 2
	}
	for m, v := range values {
		p := point{float64(tick), finite(v)}
		if i := c.added / c.stride; i < len(c.spans[m]) {
			c.spans[m][i] = c.spans[m][i].join(span{p, p})
		} else {
			c.spans[m] = append(c.spans[m], span{p, p})
		}
	}
	c.added++
}

// finite turns an infinity into NaN.
func finite(v float64) float64 {
	if math.IsInf(v, 0) {
		return math.NaN()
	}
	return v
}

// Draw returns the chart.
func (c *Chart) Draw() (*image.RGBA, error) {
	const width, left, right, top, bottom, heading = 960, 96, 32, 44, 56, 40
	height := max(400/len(c.names), 150) + heading
	canvas, err := newCanvas(width, top+height*len(c.names)+bottom, 15)
	if err != nil {
		return nil, err
	}
	canvas.fill(canvas.Bounds(), night)
	canvas.text(left, 30, c.title, ink)
	ticks := axis{math.Inf(1), math.Inf(-1)}
	for _, s := range c.spans[0] {
		ticks = ticks.including(s.low.x).including(s.high.x)
	}
	ticks = ticks.opened()
	var plot image.Rectangle
	for m, name := range c.names {
		plot = image.Rect(left, top+m*height+heading, width-right, top+(m+1)*height)
		canvas.text(left, plot.Min.Y-10, name, hues[m%len(hues)])
		c.drawPanel(canvas, plot, ticks, m)
	}
	for _, t := range ticks.marks(8) {
		if t.value == math.Trunc(t.value) {
			canvas.text(plot.Min.X+int(ticks.share(t.value)*float64(plot.Dx()))-canvas.textWidth(t.label)/2, plot.Max.Y+22, t.label, muted)
		}
	}
	canvas.text((plot.Min.X+plot.Max.X-canvas.textWidth("tick"))/2, plot.Max.Y+44, "tick", muted)
	return canvas.RGBA, nil
}

func (c *Chart) drawPanel(canvas *canvas, plot image.Rectangle, ticks axis, metric int) {
	values := axis{math.Inf(1), math.Inf(-1)}
	for _, s := range c.spans[metric] {
		values = values.including(s.low.y).including(s.high.y)
	}
	values = values.opened().padded()
	place := func(p point) point {
		return point{
			float64(plot.Min.X) + ticks.share(p.x)*float64(plot.Dx()),
			float64(plot.Max.Y) - values.share(p.y)*float64(plot.Dy()),
		}
	}
	canvas.fill(plot, panel)
	for _, t := range values.marks(plot.Dy() / 30) {
		y := int(place(point{y: t.value}).y)
		canvas.fill(image.Rect(plot.Min.X, y, plot.Max.X, y+1), faint)
		canvas.text(plot.Min.X-10-canvas.textWidth(t.label), y+5, t.label, muted)
	}
	last := point{y: math.NaN()}
	for _, s := range c.spans[metric] {
		if s.high.x < s.low.x {
			s.low, s.high = s.high, s.low
		}
		for _, p := range [2]point{place(s.low), place(s.high)} {
			if math.IsNaN(last.y) || math.IsNaN(p.y) {
				last = p
			}
			canvas.line(last, p, 2, hues[metric%len(hues)])
			last = p
		}
	}
}

// axis is the range of values along one side of a panel.
type axis struct{ low, high float64 }

func (a axis) including(v float64) axis {
	if math.IsNaN(v) {
		return a
	}
	return axis{min(a.low, v), max(a.high, v)}
}

// opened gives some length to an axis of no values, or of one.
func (a axis) opened() axis {
	if a.low > a.high {
		return axis{0, 1}
	}
	if size := math.Abs(a.low); a.high-a.low <= max(1e-12*size, 1e-300) {
		pad := max(size/10, 1)
		return axis{max(a.low-pad, -math.MaxFloat64), min(a.high+pad, math.MaxFloat64)}
	}
	return a
}

// padded keeps a curve off the panel's edges.
func (a axis) padded() axis {
	pad := a.high/14 - a.low/14
	return axis{max(a.low-pad, -math.MaxFloat64), min(a.high+pad, math.MaxFloat64)}
}

// share places v on the axis, from 0 to 1. Halving keeps the widest axis finite.
func (a axis) share(v float64) float64 { return (v/2 - a.low/2) / (a.high/2 - a.low/2) }

type axisMark struct {
	value float64
	label string
}

// marks returns about n round values on the axis.
func (a axis) marks(n int) (marks []axisMark) {
	rough := a.high/float64(n) - a.low/float64(n)
	power := math.Floor(math.Log10(rough * math.Sqrt2))
	step := math.Pow(10, power)
	switch {
	case rough > 3.2*step:
		step *= 5
	case rough > 1.4*step:
		step *= 2
	}
	size := max(math.Abs(a.low), math.Abs(a.high))
	for i := math.Ceil(a.low / step); i*step <= a.high && len(marks) <= 2*n; i++ {
		value := i*step + 0 // Not −0.
		label := strconv.FormatFloat(value, 'f', int(max(-power, 0)), 64)
		if size >= 1e9 || size < 1e-4 {
			label = strconv.FormatFloat(value, 'g', int(math.Log10(size)-power)+1, 64)
		}
		marks = append(marks, axisMark{value, label})
	}
	return marks
}
