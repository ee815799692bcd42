// Package ruletest runs the test that shoalgen writes for each compiled rule.
//
// It holds each instruction set against the portable twin and, on builds that do not fuse products, against the rule's own
// method: the agents, their deaths, and all that the ports publish. Columns and tables lie against guard pages, at every
// length from 0 to 130 and every alignment. Paths that fail, and blame the same agent, agree.
//
// The rule's fields are filled at random, and its ports wired to lists of random messages. Agents are random too, with NaN,
// infinities and the like among them; those that would never finish their turn are left out.
//
//	Test a rule                              Fuzz
//	Choose its fields and agents yourself    SetUp
//	Wire a port                              In, Out, In2D, GridIn2D, BucketIn, ClaimIn, Births and the like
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

const advice = "give the rule the method of ruletest.SetUp"

// Compiled is a pointer to a rule R for agents A, with generated code.
type Compiled[R, A any] interface {
	*R
	Step(a *A, c *step.Ctx)
	ShoalKernel() *shoalimpl.Kernel
}

// Fuzz tests the rule R, and then hands it to the fuzzer. The wirings are for the types of port that it holds.
func Fuzz[R, A any, P Compiled[R, A]](f *testing.F, wirings ...Wiring) {
	f.Helper()
	trial.Fuzz(f, advice, func(tb testing.TB, s *trial.Source) trial.World {
		rule, agents := P(new(R)), make([]A, candidates)
		filler := filler{Source: s, tb: tb, wirings: wirings}
		filler.fill(reflect.ValueOf(rule).Elem(), s.Parameter, maxIndirections)
		for row := range agents {
			trial.Numbers(reflect.ValueOf(&agents[row]).Elem(), func(v reflect.Value) {
				if s.Row(v); v.Kind() == reflect.Uint64 && s.IntN(3) == 0 {
					v.SetUint(idOf(row)) // Such fields often hold an id, or a key made of one.
				}
			})
		}
		if own, ok := reflect.TypeAssert[SetUp[A]](reflect.ValueOf(rule)); ok {
			own.ShoalSetUp(agents, s.Rand)
		}
		w := &world{rule: reflect.ValueOf(rule), kernel: rule.ShoalKernel(), agents: reflect.ValueOf(agents)}
		return newWorld(tb, s, w, func(o executor.Options) (runner, error) { return executor.New[A](rule, o) })
	})
}

// maxIndirections bounds the pointers and slices that lead to a value, since a type may lead back to itself.
const maxIndirections = 3

// filler makes up a rule.
type filler struct {
	*trial.Source
	tb      testing.TB
	wirings []Wiring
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
