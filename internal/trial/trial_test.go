package trial

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/kerneltest"
)

// threshold is a world of one row that decides whether three times its number is below 1.7.
type threshold struct {
	x       float32
	fails   bool
	checked []float32
}

func (w *threshold) Rows() (good, bad []int) {
	if w.fails {
		return nil, []int{0}
	}
	return []int{0}, nil
}

func (w *threshold) Check(*kerneltest.Case, []int) { w.checked = append(w.checked, w.x) }

func (w *threshold) Floats([]int) []reflect.Value { return NumbersOf(reflect.ValueOf(&w.x).Elem()) }

func (w *threshold) Decisions(testing.TB, []int) (string, bool) { return fmt.Sprint(3*w.x < 1.7), true }

func TestBothSidesOfAThresholdAreTried(t *testing.T) {
	w := &threshold{x: 5}
	probeThresholds(t, newSource(0, nil, nil), w)
	below, above := slices.Min(w.checked), slices.Max(w.checked)
	assert.Less(t, 3*below, float32(1.7))
	assert.GreaterOrEqual(t, 3*above, float32(1.7))
	assert.Equal(t, above, math.Nextafter32(below, 1))
	assert.Equal(t, float32(5), w.x)
}

func TestRowsMeetConstantsAndParameters(t *testing.T) {
	const constant, parameter float32 = 17.3, 123.456
	s, column, rows := newSource(edgeRows, nil, []float64{float64(constant)}), make([]float32, 1000), [][]reflect.Value(nil)
	for i := range column {
		rows = append(rows, NumbersOf(reflect.ValueOf(&column[i]).Elem()))
		s.Row(rows[i][0])
	}
	s.Relate(rows, reflect.ValueOf(&struct{ limits []float32 }{[]float32{parameter}}))
	for _, x := range []float32{constant, parameter} {
		assert.Subset(t, column, []float32{x, -x, math.Nextafter32(x, 0), math.Nextafter32(x, 2*x)})
	}
}

// ended is a test that records how it was ended.
type ended struct {
	testing.TB
	how string
}

func (e *ended) Fatalf(format string, args ...any) {
	e.how = "failed: " + fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func (e *ended) Skipf(string, ...any) {
	e.how = "skipped"
	runtime.Goexit()
}

func TestAKernelThatNeverCompletesFailsItsTest(t *testing.T) {
	k := Kernel{Advice: "set it up", Build: func(testing.TB, *Source) World { return &threshold{fails: true} }}
	for setting, want := range map[string]string{
		"":  "failed: the kernel was not tested, because it fails or runs on for every random input: set it up",
		"1": "skipped",
	} {
		t.Setenv("SHOAL_TEST_SKIP_UNTESTED", setting)
		e := &ended{TB: t}
		var done sync.WaitGroup
		done.Go(func() { k.firstToComplete(e) })
		done.Wait()
		assert.Equal(t, want, e.how)
	}
}

type misspelled struct{}

func (*misspelled) ShoalSetUp(rand.Rand) {}

func TestASetUpThatCannotBeCalledFailsTheTest(t *testing.T) {
	e := &ended{TB: t}
	var done sync.WaitGroup
	done.Go(func() { SetUpOf[interface{ ShoalSetUp(*rand.Rand) }](e, reflect.ValueOf(new(misspelled))) })
	done.Wait()
	assert.Contains(t, e.how, "ShoalSetUp of trial.misspelled cannot be called: it must be a func(*rand.Rand)")
}
