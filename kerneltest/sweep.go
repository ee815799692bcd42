package kerneltest

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/internal/flat"
)

const (
	maxLength = 130 // Two rounds of a loop that takes four of the widest vectors, and a tail.
	lanes     = 16
	margin    = 256  // Bytes on each side of a slice that are checked for stray writes.
	poison    = 0xA5 // What fresh memory holds.
	maxBytes  = math.MaxInt / 4
)

// Case is one run of a check: a length, and a way to place slices in memory. It stands in for the test's [testing.TB].
// Its slices are for the check alone: later cases use their memory again.
type Case struct {
	testing.TB
	N    int        // The length to test.
	Rand *rand.Rand // Seeded by the length and placement.

	atEnd  bool
	gap    int // Elements between each slice and its guard page.
	slices []placed
}

// placed is a slice that a Case handed out.
type placed struct {
	region              []byte
	before, body, after []byte
	original            []byte // What the body must still hold at the end; nil if it may change.
}

// Sweep runs check at every length from 0 to 130 and every alignment, with slices against a guard page at their start
// and then at their end. It stops at the first case that fails, and names it. A case fails if it touches a guard page,
// writes next to a slice, or changes an [Input].
func Sweep(tb testing.TB, check func(c *Case)) {
	tb.Helper()
	for n := range maxLength + 1 {
		for gap := range lanes {
			// Away from the guard page only the alignment matters, so one end is enough.
			if !run(tb, n, gap, false, check) || gap == 0 && !run(tb, n, gap, true, check) {
				return
			}
		}
	}
}

// Run is [Sweep] for the one length n, with slices against a guard page at their start and then at their end.
func Run(tb testing.TB, n int, check func(c *Case)) {
	tb.Helper()
	_ = run(tb, n, 0, false, check) && run(tb, n, 0, true, check)
}

func run(tb testing.TB, n, gap int, atEnd bool, check func(c *Case)) (ok bool) {
	c := &Case{TB: tb, N: n, Rand: rand.New(rand.NewPCG(uint64(n), uint64(gap))), atEnd: atEnd, gap: gap}
	defer c.release()
	failedBefore := c.Failed()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			c.Errorf("%v\n%s", cause, debug.Stack())
			ok = false
		}
		if !ok {
			c.Logf("in the case of %s", c.describe())
		}
	}()
	check(c)
	return c.intact() && c.Failed() == failedBefore
}

func (c *Case) describe() string {
	side := "after"
	if c.atEnd {
		side = "before"
	}
	return fmt.Sprintf("length %d, with slices %d elements %s a guard page", c.N, c.gap, side)
}

func (c *Case) intact() bool {
	clean := func(b []byte) bool { return bytes.Count(b, []byte{poison}) == len(b) }
	for i, s := range c.slices {
		switch {
		case !clean(s.before):
			c.Errorf("memory before slice %d of the case was written", i)
		case !clean(s.after):
			c.Errorf("memory after slice %d of the case was written", i)
		case s.original != nil && !bytes.Equal(s.original, s.body):
			c.Errorf("slice %d of the case is an input, and was changed", i)
		default:
			continue
		}
		return false
	}
	return true
}

func (c *Case) release() {
	for _, s := range c.slices {
		regions.put(s.region)
	}
	c.slices = nil
}

// place returns size poisoned bytes, gap bytes from a guard page.
func (c *Case) place(size, gap int) []byte {
	need := gap + size + margin
	region, err := regions.take(need)
	if err != nil {
		c.Fatalf("mapping guarded memory: %v", err)
	}
	window, start := region[:need], gap
	if c.atEnd {
		window, start = region[len(region)-need:], margin
	}
	window[0] = poison
	for done := 1; done < need; done *= 2 {
		copy(window[done:], window[:done])
	}
	body := window[start : start+size]
	c.slices = append(c.slices, placed{region: region, before: window[:start], body: body, after: window[start+size:]})
	return body
}

// Buffer returns a guarded slice of n elements, for output. Every byte of it starts as 0xA5.
func Buffer[T any](c *Case, n int) []T {
	t := reflect.TypeFor[T]()
	size := int(t.Size())
	flat.Scalars(t) // Panics unless T is flat.
	if n < 0 || n > maxBytes/max(size, 1) {
		panic(fmt.Sprintf("kerneltest: cannot make a buffer of %d elements", n))
	}
	body := c.place(n*size, c.gap*size)
	if len(body) == 0 {
		// Go moves the pointer of an empty slice off the end of its array. Here it belongs on the guard page.
		s := c.slices[len(c.slices)-1]
		return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.before)), len(s.before))), n)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&body[0])), n)
}

// Copy returns a guarded copy of values, which the check may change.
func Copy[T any](c *Case, values []T) []T {
	s := Buffer[T](c, len(values))
	copy(s, values)
	return s
}

// Input returns a guarded copy of values. The case fails if it has changed when the check returns.
func Input[T any](c *Case, values []T) []T {
	s := Copy(c, values)
	last := &c.slices[len(c.slices)-1]
	last.original = bytes.Clone(last.body)
	return s
}
