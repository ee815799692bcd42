package cli_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/internal/toy"
	"github.com/shoal/shoal/cli/model"
)

// A program's main is cli.Main(toy.Walk). Execute is the same without the process: no signals, and no exit.
func ExampleProgram_Execute() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir) //nolint:errcheck // Only scratch.
	record := filepath.Join(dir, "record.csv")

	walk := cli.Program{Name: "walk", Models: []*model.Model{toy.Walk}, Stderr: os.Stderr}
	code := walk.Execute(context.Background(), []string{"run", "--agents=5", "--steps=2", "--metrics=alive", "--record", record})
	text, _ := os.ReadFile(record)
	fmt.Print(code, "\n", string(text))
	// Output:
	// 0
	// tick,alive
	// 0,5
	// 1,5
	// 2,5
}

// A command with --checkpoint carries on when it is repeated, so its record has each tick once.
func ExampleProgram_Execute_carryOn() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir) //nolint:errcheck // Only scratch.
	record := filepath.Join(dir, "record.csv")

	walk := cli.Program{Name: "walk", Models: []*model.Model{toy.Walk}}
	command := []string{"run", "--metrics=alive", "--every=10", "--record", record, "--checkpoint", filepath.Join(dir, "walk.ckpt")}
	fmt.Println(walk.Execute(context.Background(), append(command, "--steps=10")))
	fmt.Println(walk.Execute(context.Background(), append(command, "--steps=20")))
	fmt.Println(walk.Execute(context.Background(), append(command, "--steps=20", "--seed=1")), "for another run")
	text, _ := os.ReadFile(record)
	fmt.Print(string(text))
	// Output:
	// 0
	// 0
	// 1 for another run
	// tick,alive
	// 0,20
	// 10,20
	// 20,20
}
