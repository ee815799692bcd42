package messaging_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// lists has one list of each kind.
type lists struct {
	All     *messaging.BruteForce[int32]
	Plane   *messaging.Spatial2D[int32]
	Volume  *messaging.Spatial3D[int32]
	Board   *messaging.Grid2D[int32]
	Cube    *messaging.Grid3D[int32]
	Buckets *messaging.Buckets[int32]
	Claims  *messaging.Claims
	Map     *messaging.Spatial2D64[int32]
	Globe   *messaging.Spatial3D64[int32]
	Discs   *messaging.Sized2D[int32]
}

func made[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newLists() lists {
	return lists{
		messaging.NewBruteForce[int32](),
		made(messaging.NewSpatial2D[int32](1)), made(messaging.NewSpatial3D[int32](1)),
		made(messaging.NewGrid2D[int32](9, 9, messaging.WrapNone)), made(messaging.NewGrid3D[int32](9, 9, 9, messaging.WrapNone)),
		messaging.NewBuckets[int32](), messaging.NewClaims(),
		made(messaging.NewSpatial2D64[int32](1)), made(messaging.NewSpatial3D64[int32](1)), made(messaging.NewSized2D[int32](1)),
	}
}

func (l lists) each() []step.List {
	return []step.List{l.All, l.Plane, l.Volume, l.Board, l.Cube, l.Buckets, l.Claims, l.Map, l.Globe, l.Discs}
}

func (l lists) states(t *testing.T) (states [][]byte) {
	t.Helper()
	for _, list := range l.each() {
		states = append(states, stateOf(t, list))
	}
	return states
}

// writers has a port into each of the lists.
type writers struct {
	All     messaging.Out[int32]
	Plane   messaging.Out2D[int32]
	Volume  messaging.Out3D[int32]
	Board   messaging.GridOut2D[int32]
	Cube    messaging.GridOut3D[int32]
	Buckets messaging.BucketOut[int32]
	Claims  messaging.ClaimOut
	Map     messaging.Out2D64[int32]
	Globe   messaging.Out3D64[int32]
	Discs   messaging.SizedOut2D[int32]
}

func (l lists) out() writers {
	return writers{
		l.All.Out(), l.Plane.Out(), l.Volume.Out(), l.Board.Out(), l.Cube.Out(), l.Buckets.Out(), l.Claims.Out(),
		l.Map.Out(), l.Globe.Out(), l.Discs.Out(),
	}
}

func (w *writers) emit(c *step.Ctx, row int32) {
	id := int32(c.ID())
	w.All.Emit(c, id)
	w.Plane.Emit(c, id, float32(id), float32(row))
	w.Volume.Emit(c, id, float32(id), float32(row), 0)
	w.Board.Emit(c, id, id, row)
	w.Cube.Emit(c, id, id, row, 0)
	w.Buckets.Emit(c, id, uint64(row))
	w.Claims.Bid(c, uint64(row), float32(id))
	w.Map.Emit(c, id, float64(id), float64(row))
	w.Globe.Emit(c, id, float64(id), float64(row), 0)
	w.Discs.Emit(c, id, float32(id), 0, float32(row))
}

// lastPort is a port whose End fails with err.
type lastPort struct{ err error }

func (*lastPort) Link() (step.Link, error) { return step.Link{}, nil }
func (*lastPort) Begin(*step.Scope) error  { return nil }
func (p *lastPort) End(*step.Scope) error  { return p.err }
func (*lastPort) Undo(*step.Scope)         {}

func TestEveryListTakesBackItsMessagesWhenALaterPortFails(t *testing.T) {
	type ports struct {
		First, Second writers
		Last          lastPort
	}
	write := func(l lists, row int32, err error) error {
		return script(ports{l.out(), l.out(), lastPort{err}}, func(p *ports, c *step.Ctx) {
			if p.First.emit(c, row); c.ID()%2 == 0 {
				p.Second.emit(c, row+1)
			}
		}).run(0, 5, nil)
	}
	broken, unbroken, errLast := newLists(), newLists(), errors.New("the last port fails")
	for _, row := range []int32{0, 2} { // Into empty lists, and then behind an earlier step's messages.
		before := broken.states(t)
		require.ErrorIs(t, write(broken, row, errLast), errLast)
		require.Equal(t, before, broken.states(t))

		require.NoError(t, write(broken, row, nil), "the grids' cells are free again")
		require.NoError(t, write(unbroken, row, nil))
		require.Equal(t, unbroken.states(t), broken.states(t))
	}
	assert.Equal(t, 14, broken.Cube.Len())
}

func TestPortsShowOnlyWhatARuleCalls(t *testing.T) {
	l := newLists()
	ports := []reflect.Type{
		reflect.TypeOf(l.All.In()), reflect.TypeOf(l.Plane.In()), reflect.TypeOf(l.Volume.In()), reflect.TypeOf(l.Board.In()),
		reflect.TypeOf(l.Cube.In()), reflect.TypeOf(l.Buckets.In()), reflect.TypeOf(l.Claims.In()),
		reflect.TypeOf(l.Map.In()), reflect.TypeOf(l.Globe.In()), reflect.TypeOf(l.Discs.In()),
	}
	for f := range reflect.TypeFor[writers]().Fields() {
		ports = append(ports, f.Type)
	}
	for _, port := range ports {
		for engines := range reflect.TypeFor[step.Port]().Methods() {
			_, has := reflect.PointerTo(port).MethodByName(engines.Name)
			assert.False(t, has, "%v has %s", port, engines.Name)
		}
	}
}

func TestAPortThatTheEngineHasNotMetPanics(t *testing.T) {
	l := newLists()
	all, plane, board, buckets, claims, out := l.All.In(), l.Plane.In(), l.Board.In(), l.Buckets.In(), l.Claims.In(), l.out()
	for name, use := range map[string]func(c *step.Ctx){
		"All":   func(*step.Ctx) { all.All()(func(*int32) bool { return true }) },
		"Near":  func(*step.Ctx) { plane.Near(0, 0, 1)(func(*int32, messaging.Offset2D) bool { return true }) },
		"At":    func(*step.Ctx) { board.At(0, 0) },
		"Has":   func(*step.Ctx) { board.Has(0, 0) },
		"Count": func(*step.Ctx) { buckets.Count(0) },
		"Taken": func(*step.Ctx) { claims.Taken(0) },
		"Emit":  func(c *step.Ctx) { out.emit(c, 0) },
	} {
		var failure *step.AgentError
		assert.ErrorAs(t, script(0, func(_ *int, c *step.Ctx) { use(c) }).run(0, 1, nil), &failure, name)
	}
}

func TestACopyOfAListIsRefused(t *testing.T) {
	l := newLists()
	l.Plane.Output(1, 0, 0)
	l.Plane.Finalize()
	plane, board := copyOf(l.Plane), copyOf(l.Board)
	_, err := plane.TryReadNearby(0, 0, 1)
	for _, err := range []error{
		err, panicOf(func() { plane.ReadNearby(0, 0, 1)(nil) }), panicOf(plane.Clear), script(plane.In(), nil).run(0, 1, nil),
		board.TryOutput(1, 0, 0), panicOf(board.Finalize), panicOf(board.Clear), script(board.Out(), nil).run(0, 1, nil),
	} {
		assert.ErrorContains(t, err, "a zero value or a copy")
	}
}

// copyOf does what go vet reports.
func copyOf[T any](v *T) *T { return new(*v) }

func TestAWriteToAnEmptyCellGoesNowhere(t *testing.T) {
	l := newLists()
	l.Board.Output(7, 4, 5)
	l.Cube.Output(7, 4, 5, 4)
	l.Board.Finalize()
	l.Cube.Finalize()
	for m := range l.Board.Moore(4, 4, 1) {
		*m++
	}
	for m := range l.Cube.VonNeumann(4, 4, 4, 1) {
		*m++
	}
	assert.Equal(t, []int32{8, 0, 8, 0}, []int32{l.Board.At(4, 5), l.Board.At(4, 3), l.Cube.At(4, 5, 4), l.Cube.At(4, 3, 4)})
}
