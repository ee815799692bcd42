package cli_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

// modellersMain does, before it reaches the command line, what its first argument says.
const modellersMain = `package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

type params struct{ Exit bool }
type world struct{ Input int }

func (w world) Metrics() world { return w }

var input []byte

var m = model.Define("own", "", 1, params{}, func(_ *layer.Simulation, p params, _ model.Start) (world, error) {
	if p.Exit {
		os.Exit(3)
	}
	return world{len(input)}, nil
})

func main() {
	mode := os.Args[1]
	os.Args = os.Args[1:]
	switch mode {
	case "embed":
		fmt.Println("main ran")
		os.Exit(cli.Program{Name: "own", Models: []*model.Model{m}, Stdout: os.Stdout, Stderr: os.Stderr}.Execute(context.Background(), os.Args[1:]))
	case "chdir":
		if err := os.Chdir("inner"); err != nil {
			log.Fatal(err)
		}
	case "stdin":
		var err error
		if input, err = io.ReadAll(os.Stdin); err != nil {
			log.Fatal(err)
		}
	}
	cli.Main(m)
}
`

func TestSweepsOfAModellersOwnProgram(t *testing.T) {
	testmode.Exhaustive(t)
	module := outside.New(t)
	module.Write("main.go", modellersMain)
	module.Write("inner/keep", "")
	t.Chdir(module.Dir)

	out, _ := module.Go("run", ".", "chdir", "sweep", "--seeds=2", "--vary=exit=false,true", "--out=s")
	assert.Contains(t, out, "2 runs done, 2 failed")
	out, _ = module.Go("run", ".", "chdir", "sweep", "--seeds=2", "--vary=exit=false,true", "--out=s")
	assert.Contains(t, out, "2 runs done, 2 failed", "the same source is the same program")
	module.Edit("main.go", "len(input)", "len(input) + 1")
	out, _ = module.Go("run", ".", "chdir", "sweep", "--seeds=2", "--vary=exit=false,true", "--out=s")
	assert.Contains(t, out, "the code has changed")

	module.MustGo("build", "-o", "own")
	embedded := prepare(t, "./own", strings.Fields("embed sweep --seeds 4 --out e")...).start(t).finish()
	assert.Equal(t, outcome{stdout: "main ran\ne/results.csv: 4 runs done, 0 failed, 0 not finished\n"}, embedded)

	reader := prepare(t, "./own", strings.Fields("stdin sweep --seeds 2 --out r")...)
	reader.Stdin = strings.NewReader("four")
	assert.Contains(t, reader.start(t).finish().stderr, "the runs share this process")
	assert.Equal(t, []string{"5", "5"}, column(t, "r/results.csv", "input"))
}

func TestShardsOfOneRevisionMixAcrossArchitectures(t *testing.T) {
	testmode.Exhaustive(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("it runs a program for 386")
	}
	// The checkout may hold changes, so a copy of it is committed.
	root, source, programs := outside.Checkout(t), t.TempDir(), t.TempDir()
	build := exec.Command("sh", "-ec", `
		tar -C "$0" --exclude=.git -cf - . | tar -xf -
		git init -q && git add -A && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm copy
		for arch in amd64 386; do GOARCH=$arch go build -trimpath -buildvcs=true -o "$1/$arch" ./cmd/shoal; done`, root, programs)
	build.Dir = source
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)

	scratch(t)
	for _, command := range []string{"amd64 --out whole", "amd64 --out parts --shard 0/2", "386 --out parts --shard 1/2"} {
		words := strings.Fields(command)
		args := append(strings.Fields("sweep sir --agents 200 --steps 5 --seeds 4"), words[1:]...)
		o := prepare(t, filepath.Join(programs, words[0]), args...).start(t).finish()
		require.Zero(t, o.code, o.stderr)
	}
	assert.Equal(t, content(t, "whole/results.csv"), content(t, "parts/results.csv"))
}
