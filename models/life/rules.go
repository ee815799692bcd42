package life

//go:generate go tool shoalgen

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Cell is an agent.
type Cell struct {
	X, Y  int32
	Alive bool
}

// show puts a one on the board for a living cell. The rest of the board reads as zero.
type show struct{ Board messaging.GridOut2D[int32] }

//shoal:kernel
func (r *show) Step(cell *Cell, c *step.Ctx) {
	if cell.Alive {
		r.Board.Emit(c, 1, cell.X, cell.Y)
	}
}

// evolve lets a cell live if it has three living neighbours, or two and is alive.
type evolve struct{ Board messaging.GridIn2D[int32] }

//shoal:kernel
func (r *evolve) Step(cell *Cell, _ *step.Ctx) {
	var neighbours int32
	for alive := range r.Board.Moore(cell.X, cell.Y, 1) {
		neighbours += *alive
	}
	cell.Alive = neighbours == 3 || neighbours == 2 && cell.Alive
}
