package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

func TestAnOutsideModuleNeedsOnlyMain(t *testing.T) {
	testmode.Exhaustive(t)
	module := outside.New(t)
	module.Write("toy/toy.go", content(t, "internal/toy/toy.go"))
	module.Write("main.go", `package main
import ("github.com/shoal/shoal/cli"; "`+outside.Path+`/toy")
func main() { cli.Main(toy.Walk) }
`)
	assert.Contains(t, module.MustGo("run", ".", "run", "--seed", "4"), summarize(t, "run walk --seed 4").State)

	// As a library, the model links none of the command line.
	assert.NotRegexp(t, "pflag|progressbar|x/image|os/exec", module.MustGo("list", "-deps", "./toy"))
}
