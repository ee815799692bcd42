package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/internal/toy"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/memory"
)

func TestOnlyALackOfMemoryLosesItsStack(t *testing.T) {
	greedy := toy.Watched(func(uint64) { memory.Resize([][1 << 20]byte(nil), 1<<30) })
	o := executeModel(t.Context(), greedy, "run")
	assert.Equal(t, 1, o.code)
	assert.Regexp(t, `^toy: not enough memory.*\n$`, o.stderr)
	assert.PanicsWithValue(t, "bad seed", func() { execute(t, "run walk --set panic_seed=0") })
}

func TestAProgramNeedsNoWriters(t *testing.T) {
	silent := cli.Program{Models: []*model.Model{toy.Walk}}
	assert.Zero(t, silent.Execute(t.Context(), []string{"run"}))
	assert.Equal(t, 2, silent.Execute(t.Context(), nil))
}
