package sweep_test

import (
	"context"
	"fmt"
	"os"

	"github.com/shoal/shoal/cli/internal/sweep"
	"github.com/shoal/shoal/cli/internal/toy"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir) //nolint:errcheck // Only scratch.

	plan := &sweep.Plan{Model: toy.Walk, Params: toy.Walk.Defaults, Seeds: 5, Steps: 10}
	_ = plan.Vary("stride", []string{"0.5", "1"})
	folder, _ := sweep.Open(context.Background(), dir, *plan, sweep.Access{Program: "example", Note: func(string) {}})
	_ = folder.Run(context.Background(), sweep.Options{Shard: sweep.Shard{Index: 0, Count: 3}})
	fmt.Printf("%+v\n", folder.Status(sweep.Whole))
	_ = folder.Run(context.Background(), sweep.Options{})
	fmt.Printf("%+v %v\n", folder.Status(sweep.Whole), folder.Merge())
	// Output:
	// {Done:4 Failed:0 Missing:6}
	// {Done:10 Failed:0 Missing:0} <nil>
}
