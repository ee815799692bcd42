//go:generate go tool shoalgen

package main

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/step"
)

// Shrink embeds a compiled rule, and overrides its Step.
type Shrink struct{ Grow }

func (r *Shrink) Step(c *Cell, _ *step.Ctx) { c.Size -= r.Rate }

func run(name string, rule step.Rule[Cell], o executor.Options) {
	size, age := []float32{4}, []Age{1}
	e, err := executor.New(rule, o)
	if err == nil {
		_, err = e.Run(context.Background(), &step.Scope{IDs: []uint64{1}}, []unsafe.Pointer{unsafe.Pointer(&size[0]), unsafe.Pointer(&age[0])})
	}
	if err != nil {
		fmt.Printf("%s: %v\n", name, err)
		return
	}
	fmt.Printf("%s: size %v, compiled %t\n", name, size[0], e.Path() != "go")
}

func main() {
	run("rule", &Grow{Rate: 3}, executor.Options{})
	run("override", &Shrink{Grow{Rate: 3}}, executor.Options{})
	run("required", &Shrink{}, executor.Options{RequireCompiled: true})
	x := []float32{8}
	fmt.Println("column:", Halve(x), x)
}
