package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/sir"
	"github.com/shoal/shoal/step"
)

type tracer struct{ Age int32 }

type uncompiled struct{}

func (*uncompiled) Step(a *tracer, _ *step.Ctx) { a.Age++ }

type blend struct{ Compiled, Uncompiled bool }

func (blend) Metrics() struct{} { return struct{}{} }

var blended = model.Define("blend", "Rules of either kind", 1, blend{}, func(sim *layer.Simulation, p blend, start model.Start) (blend, error) {
	sim.Add("clock", layer.Model(func(*layer.Context) error { return nil }))
	if p.Uncompiled {
		tracers, err := model.Populate(sim, start, "tracers", 3, tracer{}, nil)
		if err != nil {
			return p, err
		}
		sim.Add("age", layer.Each(tracers, &uncompiled{}))
	}
	if !p.Compiled {
		return p, nil
	}
	params := sir.Defaults
	params.Agents = 100
	_, err := sir.New(sim, params, start)
	return p, err
})

func TestTheSummarySaysWhatRan(t *testing.T) {
	for _, isa := range asm.Supported() {
		t.Run(isa.String(), func(t *testing.T) {
			defer asm.Use(isa)()
			for flags, want := range map[string]string{
				"blend":                       "go",
				"blend --set uncompiled=true": "go",
				"blend --set compiled=true":   isa.String(),
				"blend --set compiled=true --set uncompiled=true": isa.String() + "+go",
				"schelling --steps 1":                             "go",
			} {
				all := append([]*model.Model{blended}, models...)
				_, text, _ := execute(t, all, "run --workers 1 "+flags)
				assert.Contains(t, text, "("+want+", 1 worker)", flags)
				_, object, _ := execute(t, all, "run --json "+flags)
				assert.Contains(t, object, `"isa":"`+want+`"`, flags)
			}
		})
	}
}
