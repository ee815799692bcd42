package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

var (
	metColour    = color.RGBA{0x1f, 0x77, 0xb4, 0xff}
	missedColour = color.RGBA{0xe0, 0x7b, 0x1a, 0xff}
)

// drawChart draws one bar for each outcome, from 1 to its ratio on a log scale, with a ring at its target. It leaves out the
// baseline, which not every machine has.
func drawChart(outcomes []outcome, path string) error {
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return strings.HasPrefix(o.slow, "baseline") })
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	p := plot.New()
	p.Title.Text = "Times as fast. Rings are targets: blue meets its own, orange misses it, grey has none."
	p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: color.Gray{0xdd}, Width: 0.5}})
	var rows plot.ConstantTicks
	for i, o := range outcomes {
		y := float64(len(outcomes) - i)
		rows = append(rows, plot.Tick{Value: y, Label: fmt.Sprintf("%s, %s against %s:  %.3g×", o.contest, o.fast, o.slow, o.ratio())})
		if err := addBar(p, o, y); err != nil {
			return err
		}
	}
	p.X.Min, p.X.Max = min(p.X.Min, 1)/1.2, max(p.X.Max, 1)*1.2
	var ratios plot.ConstantTicks
	for _, r := range []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500} {
		ratios = append(ratios, plot.Tick{Value: r, Label: fmt.Sprintf("%g×", r)})
	}
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, ratios
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.3, float64(len(outcomes))+0.7, rows
	p.Y.Width, p.Y.Tick.Length = 0, 0
	const margin = 10
	canvas := vgimg.New(10*vg.Inch, vg.Length(len(outcomes)+5)*14)
	p.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var image bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: canvas}).WriteTo(&image); err != nil {
		return err
	}
	return os.WriteFile(path, image.Bytes(), 0o644)
}

func addBar(p *plot.Plot, o outcome, y float64) error {
	bar, barErr := plotter.NewLine(plotter.XYs{{X: 1, Y: y}, {X: o.ratio(), Y: y}})
	ring, ringErr := plotter.NewScatter(plotter.XYs{{X: o.factor, Y: y}})
	if err := errors.Join(barErr, ringErr); err != nil {
		return err
	}
	bar.Width, bar.Color = 9, metColour
	if o.factor == 0 {
		bar.Color = color.Gray{0xaa}
	} else if o.ratio() < o.factor {
		bar.Color = missedColour
	}
	p.Add(bar)
	if o.factor > 0 {
		ring.Radius = 3
		p.Add(ring)
	}
	return nil
}
