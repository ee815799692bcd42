package main

import (
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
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
	plotter.DefaultFont = plot.DefaultFont
	p := plot.New()
	p.Title.Text = "Times as fast. Rings are targets; orange bars miss them."
	p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: color.Gray{0xdd}, Width: 0.5}})
	var rows plot.ConstantTicks
	for i, o := range outcomes {
		y := float64(len(outcomes) - i)
		rows = append(rows, plot.Tick{Value: y, Label: fmt.Sprintf("%s: %s against %s", o.contest, o.fast, o.slow)})
		if err := addBar(p, o, y); err != nil {
			return err
		}
	}
	p.X.Min, p.X.Max = min(p.X.Min, 1)/1.2, max(p.X.Max, 1)*1.6
	var ratios plot.ConstantTicks
	for _, r := range []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500} {
		ratios = append(ratios, plot.Tick{Value: r, Label: fmt.Sprintf("%g×", r)})
	}
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, ratios
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.3, float64(len(outcomes))+0.7, rows
	p.Y.Width, p.Y.Tick.Length = 0, 0
	return p.Save(10*vg.Inch, vg.Length(len(outcomes)+4)*14, path)
}

func addBar(p *plot.Plot, o outcome, y float64) error {
	bar, barErr := plotter.NewLine(plotter.XYs{{X: 1, Y: y}, {X: o.ratio(), Y: y}})
	label, labelErr := plotter.NewLabels(plotter.XYLabels{
		XYs:    plotter.XYs{{X: max(o.ratio(), o.factor, 1), Y: y}},
		Labels: []string{fmt.Sprintf("%.3g×", o.ratio())},
	})
	ring, ringErr := plotter.NewScatter(plotter.XYs{{X: o.factor, Y: y}})
	if err := errors.Join(barErr, labelErr, ringErr); err != nil {
		return err
	}
	bar.Width, bar.Color = 9, metColour
	if o.ratio() < o.factor {
		bar.Color = missedColour
	}
	label.Offset = vg.Point{X: 6, Y: -3}
	p.Add(bar, label)
	if o.factor > 0 {
		ring.Radius = 3
		p.Add(ring)
	}
	return nil
}
