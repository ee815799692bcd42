package cli_test

import (
	"context"
	"fmt"
	"io"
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

	walk := cli.Program{Name: "walk", Models: []*model.Model{toy.Walk}, Stdout: io.Discard, Stderr: os.Stderr}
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
