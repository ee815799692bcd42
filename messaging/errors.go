package messaging

import (
	"errors"
	"math"

	"github.com/shoal/shoal/internal/bulk"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/keytable"
)

// The limits of lists and searches.
const (
	// MaxMessages is the most messages that a list holds, and the most points that a [Search] does: 2³⁰.
	MaxMessages = index.MaxPoints
	// MaxKeyedMessages is the most messages or bids that a [Buckets] or [Claims] list holds: 2²⁹.
	MaxKeyedMessages = keytable.MaxKeys
	// MaxGridCells is the most cells that a grid has.
	MaxGridCells = 1 << 30
	// MaxGridBytes is the most memory that a grid's cells take.
	MaxGridBytes = min(1<<34, math.MaxInt/2)
	// MaxNeighbours is the most entries that the lists of a [Neighbours] hold together: 2³¹ − 1.
	MaxNeighbours = bulk.MaxNeighbours
)

// The errors of lists and searches. Calls wrap them with the value at fault, so match them with [errors.Is].
var (
	ErrInvalidRadius    = index.ErrInvalidRadius
	ErrInvalidPosition  = index.ErrInvalidPosition
	ErrInvalidBox       = errors.New("invalid periodic box")
	ErrInvalidCapacity  = errors.New("invalid capacity")
	ErrAlreadyFinalized = errors.New("list is already finalized")
	ErrNotFinalized     = index.ErrNotBuilt
	ErrTooManyMessages  = index.ErrTooManyPoints

	ErrInvalidGrid     = errors.New("invalid grid")
	ErrCellTaken       = errors.New("cell already has a message")
	ErrInvalidPriority = errors.New("invalid priority")

	ErrInvalidQuery      = bulk.ErrInvalidQuery
	ErrTooManyNeighbours = bulk.ErrTooManyNeighbours
	ErrSearchBusy        = bulk.ErrBusy
)

var errNotMade = index.ErrNotMade

// must turns the error of a Try method into the panic of its plain form.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
