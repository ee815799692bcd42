// Package ruletest is for the tests that shoalgen writes for compiled rules, and for nothing else. Its API changes with
// shoalgen's output.
//
// To choose a rule's fields and agents yourself, give it the method of [SetUp]. The manual's page on kernel tests says what
// is checked.
package ruletest

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/step"
)

// SetUp is a method that a rule may have, best in a _test.go file. It is called after the rule and the agents have been
// filled at random, and may change both: to keep a relation between parameters, say, or to wire a port of your own.
// Lists that the rule reads are finalized afterwards.
type SetUp[A any] interface {
	ShoalSetUp(agents []A, r *rand.Rand)
}

const advice = "give the rule the method ShoalSetUp(agents []A, r *rand.Rand) in a _test.go file, and make its fields and agents valid there"

// Compiled is a pointer to a rule R for agents A, with generated code.
type Compiled[R, A any] interface {
	*R
	Step(a *A, c *step.Ctx)
	ShoalKernel() *shoalimpl.Kernel
}

// Fuzz tests the rule R, and then hands it to the fuzzer. The rule compares values against those constants, and the
// wirings are for the types of port that it holds.
func Fuzz[R, A any, P Compiled[R, A]](f *testing.F, compared []float64, wirings ...Wiring) {
	f.Helper()
	FuzzAgainst[R, A, P](f, func(rule *R) step.Rule[A] { return P(rule) }, compared, wirings...)
}

// FuzzAgainst is [Fuzz] for a rule that calls functions such as math.Exp, which mean shoal's own in a kernel. The reference
// gives the very same fields with a Step that makes that substitution. If it is nil, the portable twin takes its place.
func FuzzAgainst[R, A any, P Compiled[R, A]](f *testing.F, reference func(*R) step.Rule[A], compared []float64, wirings ...Wiring) {
	f.Helper()
	trial.Fuzz(f, trial.Kernel{Compared: compared, Span: span, Advice: advice, Build: func(tb testing.TB, s *trial.Source) trial.World {
		rule, agents := P(new(R)), make([]A, candidates)
		w := &world{rule: reflect.ValueOf(rule), kernel: rule.ShoalKernel(), agents: reflect.ValueOf(agents)}
		w.fill(&filler{Source: s, tb: tb, wirings: wirings})
		if own, ok := trial.SetUpOf[SetUp[A]](tb, w.rule); ok {
			own.ShoalSetUp(agents, s.Rand)
			w.chosen = true
		}
		w.plainDiffers = reference == nil
		return newWorld(tb, s, w, func(o executor.Options) (runner, error) {
			if o.Plain && reference != nil {
				return executor.New[A](reference(rule), o)
			}
			return executor.New[A](rule, o)
		})
	}})
}

// span is a whole tile of either width, and a part of one.
const span = shoalimpl.MaxLanes + 3

// fill makes up the rule and its agents.
func (w *world) fill(f *filler) {
	f.fill(w.rule.Elem(), func(v reflect.Value) {
		if f.Parameter(v); v.CanFloat() {
			w.parameters = append(w.parameters, v)
		}
	}, maxIndirections)
	rows := make([][]reflect.Value, w.agents.Len())
	for row := range rows {
		rows[row] = trial.NumbersOf(w.agents.Index(row))
		for _, v := range rows[row] {
			if f.Row(v); v.Kind() == reflect.Uint64 && f.IntN(3) == 0 {
				v.SetUint(idOf(row)) // Such fields often hold an id, or a key made of one.
			} else if f.Sparse && len(f.halves) > 0 && v.Kind() == reflect.Float32 {
				v.SetFloat(float64(f.acrossSeam()))
			}
		}
	}
	f.Relate(rows, w.rule)
}

// maxIndirections bounds the pointers and slices that lead to a value, since a type may lead back to itself.
const maxIndirections = 3

// filler makes up a rule.
type filler struct {
	*trial.Source
	tb      testing.TB
	wirings []Wiring
	halves  []float32 // Of the period of each periodic axis.
}

func (f *filler) fill(v reflect.Value, number func(reflect.Value), indirections int) {
	for _, w := range f.wirings {
		if w.port == v.Type() {
			v.Set(w.wire(f))
			return
		}
	}
	switch t := v.Type(); {
	case trial.IsNumber(t):
		number(v)
	case t.Kind() == reflect.Struct && reflect.PointerTo(t).Implements(reflect.TypeFor[step.Port]()) && !embeds(t):
		// A total is ready as it is, and any other port is for the rule's own set-up.
	case t.Kind() == reflect.Pointer && indirections > 0:
		v.Set(reflect.New(t.Elem()))
		f.fill(v.Elem(), number, indirections-1)
	case t.Kind() == reflect.Slice && indirections > 0:
		n := f.TableLength()
		v.Set(reflect.MakeSlice(t, n, n))
		trial.Parts(v, func(part reflect.Value) { f.fill(part, f.Row, indirections-1) })
	default:
		trial.Parts(v, func(part reflect.Value) { f.fill(part, number, indirections) })
	}
}

// embeds reports whether a struct may have a port's methods only because it embeds one, as a rule can.
func embeds(t reflect.Type) bool {
	for field := range t.Fields() {
		if field.Anonymous && field.IsExported() {
			return true
		}
	}
	return false
}
