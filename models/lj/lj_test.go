package lj_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/lj"
)

func Example() {
	sim := layer.New(layer.Seed(1))
	p := lj.Defaults
	p.Agents = 500
	world, err := lj.New(sim, p, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", world.Metrics().Potential/500)
	// Output: -6.7734
}

func TestStartMatchesLAMMPS(t *testing.T) {
	world, err := lj.New(layer.New(), lj.Defaults, model.Start{})
	require.NoError(t, err)
	m := world.Metrics()
	assert.InDelta(t, -6.77337, m.Potential/32_000, 1e-5)
	assert.InDelta(t, 1.44, m.Temperature, 1e-6)
}

// The ranges are those that LAMMPS gives over five sets of random velocities. One run's energy scatters by 1e-4, as
// pairs cross the unshifted cutoff, so it is the mean of five that must lie in range.
func TestMeltMatchesLAMMPS(t *testing.T) {
	testmode.Exhaustive(t) // It takes 500 ticks of 32,000 atoms.
	const runs = 5
	var temperature, energy float64
	for seed := range uint64(runs) {
		sim := layer.New(layer.Seed(seed))
		world, err := lj.New(sim, lj.Defaults, model.Start{})
		require.NoError(t, err)
		require.NoError(t, sim.Run(t.Context(), 100))
		m := world.Metrics()
		t.Logf("temperature %.4f, total energy %.5f", m.Temperature, (m.Potential+m.Kinetic)/32_000)
		temperature += m.Temperature / runs
		energy += (m.Potential + m.Kinetic) / 32_000 / runs
	}
	assert.InDelta(t, 0.760, temperature, 0.003)
	assert.InDelta(t, -4.6223, energy, 0.0001)
}

// nistFile returns the path of one of NIST's configurations, which are not part of the repository.
func nistFile(t *testing.T, name string) string {
	t.Helper()
	path := "../../../shared/data/nist-lj/" + name
	_, err := os.Stat(path)
	testmode.Need(t, "nist", err)
	return path
}

func TestNISTConfigurationsLoad(t *testing.T) {
	for name, count := range map[string]int{"lj-1.xyz": 800, "lj-2.xyz": 200, "lj-3.xyz": 400, "lj-4.xyz": 30} {
		f, err := table.Open(nistFile(t, name))
		require.NoError(t, err)
		atoms, err := table.Read(f.NewReader(), "atoms", lj.Atom{})
		require.NoError(t, err)
		assert.Len(t, atoms, count)
	}
}

// The figures are those of NIST's Standard Reference Simulation Website, to the digits that it gives.
func TestNISTReferenceConfigurations(t *testing.T) {
	for _, want := range []struct {
		file, box                string
		potential, virial, pairs [2]float64 // Each with its tolerance.
	}{
		{"lj-1.xyz", "10", [2]float64{-4351.5, 0.05}, [2]float64{-568.67, 0.04}, [2]float64{35_677, 1}}, // One pair, of virial 0.033, is at the cutoff.
		{"lj-4.xyz", "8", [2]float64{-16.790, 0.0005}, [2]float64{-46.249, 0.0005}, [2]float64{129, 0}},
	} {
		path := nistFile(t, want.file)
		var stdout, stderr bytes.Buffer
		shoal := cli.Program{Name: "shoal", Models: []*model.Model{lj.Model}, Stdout: &stdout, Stderr: &stderr}
		args := []string{"run", "lj", "--in", path, "--set", "box=" + want.box, "--set", "cutoff=3", "--steps", "0", "--json"}
		require.Zero(t, shoal.Execute(t.Context(), args), &stderr)
		var got struct{ Metrics map[string]float64 }
		require.NoError(t, json.Unmarshal(stdout.Bytes(), &got))
		t.Log(want.file, got.Metrics)
		for name, figure := range map[string][2]float64{"potential": want.potential, "virial": want.virial, "pairs": want.pairs, "kinetic": {}} {
			assert.InDelta(t, figure[0], got.Metrics[name], figure[1], "%s of %s", name, want.file)
		}
	}
}

func TestAnyNumberOfAtomsStartsWithoutMomentum(t *testing.T) {
	p := lj.Defaults
	p.Agents = 777
	sim := layer.New()
	world, err := lj.New(sim, p, model.Start{})
	require.NoError(t, err)
	require.NoError(t, sim.Run(t.Context(), 20))
	var momentum [3]float32
	for _, a := range world.Atoms.All() {
		momentum = [3]float32{momentum[0] + a.VX, momentum[1] + a.VY, momentum[2] + a.VZ}
	}
	assert.InDeltaSlice(t, []float32{0, 0, 0}, momentum[:], 1e-3)
}

func TestBadStartsAreRefused(t *testing.T) {
	p := lj.Defaults
	p.Agents = 100
	_, err := lj.New(layer.New(), p, model.Start{})
	require.ErrorContains(t, err, "twice the cutoff")

	p.Box = 10
	twins, err := table.Load("twins.csv", strings.NewReader("x,y,z\n1,2,3\n4,4,4\n11,2,3\n"))
	require.NoError(t, err)
	_, err = lj.New(layer.New(), p, model.Start{Table: twins.NewReader()})
	require.ErrorContains(t, err, "another atom has the same position")
}
