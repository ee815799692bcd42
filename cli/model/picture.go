package model

import "github.com/shoal/shoal/cli/internal/spelling"

// Picture says how to draw a model. Agents stand at their fields X, Y and, in three dimensions, Z. The zero value
// frames the agents as they start, and draws dots coloured by population.
type Picture struct {
	// Width, Height and Depth are the sides of a box that begins at the origin. Zero fits the frame to the agents.
	Width, Height, Depth float64
	// Periodic says that the box wraps around, which XYZ files state as pbc.
	Periodic bool
	// Cells says that positions are the cells of a grid, which agents fill.
	Cells bool
	// Size is an agent's diameter. Zero picks one from the density.
	Size float64
	// Heading names the two fields of a velocity. Agents are then darts, coloured by direction unless Colour is set.
	Heading [2]string
	// Colour names the field that colours agents.
	Colour string
	// Legend names the values 0, 1, ... of Colour, which each get a hue. Agents whose name is "" are not drawn.
	Legend []string
	// Ground is drawn beneath the agents.
	Ground Ground
}

// Ground is a grid of values, such as grass, that is stretched over a picture's box.
type Ground struct {
	Columns, Rows int
	At            func(column, row int) float64 // From 0, bare, to 1.
}

// ColouredBy returns the picture with its colours taken from a field. The legend stays only if the field does.
func (p Picture) ColouredBy(field string) Picture {
	if spelling.Key(field) != spelling.Key(p.Colour) {
		p.Colour, p.Legend = field, nil
	}
	return p
}
