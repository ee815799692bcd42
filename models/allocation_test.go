package models_test

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/life"
	"github.com/shoal/shoal/models/lj"
	"github.com/shoal/shoal/models/predators"
	"github.com/shoal/shoal/models/sir"
)

// compiledModels gives each a small size, and one at which a second worker gets a share of its rules.
var compiledModels = []struct {
	*model.Model
	small, shared string
}{
	{circles.Model, "agents=300", "agents=2000"},
	{boids.Model, "agents=300 side=40", "agents=3000 side=130"},
	{lj.Model, "agents=256", "agents=1372"},
	{sir.Model, "agents=600 infected=300 side=40 duration=1000", "agents=6000 infected=3000 side=130 duration=1000"},
	{predators.Model, "agents=400 side=60", "agents=8000 side=250"},
	{life.Model, "side=30", "side=100"},
}

// After one stretch of ticks to warm up, so many are watched. Each holds every model's sort.
const stretch, watched = 50, 4

func TestTicksAndMetricsAllocateNothing(t *testing.T) {
	for _, m := range compiledModels {
		for _, isa := range testmode.Size([]asm.ISA{asm.Active()}, asm.Supported()) {
			t.Run(fmt.Sprint(m.Name, "/", isa), func(t *testing.T) {
				defer asm.Use(isa)()
				assert.Empty(t, steadyAllocations(t, setUp{m.Model, m.small}, 1, nil))
			})
		}
		t.Run(m.Name+"/2 workers", func(t *testing.T) {
			assert.Empty(t, steadyAllocations(t, setUp{m.Model, m.shared}, 2, nil))
		})
	}
}

// At these sizes the workers also share sorts, lists and totals.
func TestLargeTicksAllocateNothing(t *testing.T) {
	testmode.Exhaustive(t)
	for _, g := range goldenRuns[:len(compiledModels)] {
		t.Run(g.Name, func(t *testing.T) { assert.Empty(t, steadyAllocations(t, g.setUp, 2, nil)) })
	}
}

var injected []byte

func TestInjectedAllocationsAreNoticed(t *testing.T) {
	for name, c := range map[string]struct {
		workers int
		in      func(tick uint64) bool
	}{
		"the first tick":   {1, func(tick uint64) bool { return tick == stretch+1 }},
		"the last tick":    {1, func(tick uint64) bool { return tick == (1+watched)*stretch }},
		"one tick":         {2, func(tick uint64) bool { return tick == 137 }},
		"every 60th tick":  {2, func(tick uint64) bool { return tick%60 == 1 }},
		"every 200th tick": {1, func(tick uint64) bool { return tick%200 == 1 }},
		"the early ticks":  {1, func(tick uint64) bool { return tick < 70 }},
	} {
		found := steadyAllocations(t, setUp{life.Model, "side=8"}, c.workers, func(tick uint64) {
			if c.in(tick) {
				injected = make([]byte, 1)
			}
		})
		require.Len(t, found, 1, name)
		assert.Contains(t, found[0], t.Name(), name)
	}
}

func TestAGrowingLogIsNoticed(t *testing.T) {
	var log []uint64
	assert.NotEmpty(t, steadyAllocations(t, setUp{life.Model, "side=8"}, 1, func(tick uint64) { log = append(log, tick) }))
}

// notOfATick matches the stacks of this test, of a worker's start, and of the runtime's own records. The runtime makes one
// for a sleeping goroutine whenever its cache runs dry, and one for each type that meets a type assertion, at a random time.
var notOfATick = regexp.MustCompile(`models_test\.takeProfile|parallel\.\(\*Pool\)\.start|runtime\.(acquireSudog|allocm|build\w+Cache)`)

// mayGrow matches the packages that hold agents and messages.
var mayGrow = regexp.MustCompile(`/shoal/(internal/|messaging\.|deferred\.)`)

// steadyAllocations runs a model, and returns the stack of each place that allocates in a steady tick. It records every
// allocation with its stack, since a count could not tell a tick's from the runtime's.
//
// A list outgrows its memory now and then, as agents move and breed. So a line that matches mayGrow, and that allocated
// while the run warmed up, may allocate something larger. A second worker sets itself up when it first gets a task, which a
// busy machine may put off for any time, so with two workers any line of the warm-up may allocate again. Neither may do so
// in most stretches.
func steadyAllocations(t *testing.T, s setUp, workers int, eachTick func(tick uint64)) (found []string) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	profiles := append(make([]profile, 0, 2+watched), takeProfile())
	run := s.build(t, nil, workers)
	run.Observe(func() error {
		if run.Measure(); eachTick != nil {
			eachTick(run.Tick())
		}
		if run.Tick() > 0 && run.Tick()%stretch == 0 {
			profiles = append(profiles, takeProfile())
		}
		return nil
	})
	require.NoError(t, run.Until(t.Context(), (1+watched)*stretch))
	runtime.MemProfileRate = 0
	require.Len(t, profiles, 2+watched)

	least := map[string]int64{} // The least that each line allocated while warming up.
	for _, at := range profiles[1].since(profiles[0]) {
		if line, _ := at.describe(); least[line] == 0 || at.bytes < least[line] {
			least[line] = at.bytes
		}
	}
	stretches := map[site]int{}
	for i := range watched {
		for _, at := range profiles[i+2].since(profiles[i+1]) {
			stretches[at]++
		}
	}
	for at, n := range stretches {
		line, stack := at.describe()
		grew := at.bytes > least[line] && mayGrow.MatchString(line)
		allowed := least[line] > 0 && (grew || workers > 1) && n <= watched/2
		if line != "" && !allowed && !notOfATick.MatchString(stack) {
			found = append(found, fmt.Sprintf("%d bytes, in %d of %d stretches, at\n%s", at.bytes, n, watched, stack))
		}
	}
	return found
}

// site is a stack that allocates objects of one size.
type site struct {
	stack [32]uintptr
	bytes int64
}

// describe returns the innermost line of shoal's code, if there is one, and the whole stack.
func (s site) describe() (line, stack string) {
	frames := runtime.CallersFrames(slices.DeleteFunc(s.stack[:], func(pc uintptr) bool { return pc == 0 }))
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		text := fmt.Sprintf("\t%s:%d\n", frame.Function, frame.Line)
		if stack += text; line == "" && strings.Contains(frame.Function, "/shoal/") {
			line = text
		}
	}
	return line, stack
}

// profile counts the allocations so far.
type profile map[site]int64

// takeProfile has each later allocation recorded. Recording is slow, so it is off for most of its own.
func takeProfile() profile {
	runtime.MemProfileRate = 0
	defer func() { runtime.MemProfileRate = 1 }()
	runtime.GC()       // The profile is as of the last collection.
	defer runtime.GC() // A tiny object is only recorded if it opens a block, and this closes the open ones.
	var records []runtime.MemProfileRecord
	n, complete := runtime.MemProfile(nil, true)
	for !complete {
		records = make([]runtime.MemProfileRecord, n+100)
		n, complete = runtime.MemProfile(records, true)
	}
	p := make(profile, n)
	for _, r := range records[:n] {
		if r.AllocObjects > 0 {
			p[site{r.Stack0, r.AllocBytes / r.AllocObjects}] += r.AllocObjects
		}
	}
	return p
}

// since lists the sites that have allocated after an earlier profile.
func (p profile) since(before profile) (sites []site) {
	for at, count := range p {
		if count > before[at] {
			sites = append(sites, at)
		}
	}
	return sites
}
