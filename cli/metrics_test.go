package cli_test

import (
	"bytes"
	"context"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

// executeModel runs a command of a program that has only that model.
func executeModel(ctx context.Context, m *model.Model, line string) outcome {
	var stdout, stderr bytes.Buffer
	code := cli.Program{Name: "toy", Models: []*model.Model{m}, Stdout: &stdout, Stderr: &stderr}.Execute(ctx, strings.Fields(line))
	return outcome{code, stdout.String(), stderr.String()}
}

type extremes struct {
	Most  uint64
	Least int64
	Odd   int64
	Done  bool `name:"done, at last"`
}

func (extremes) Metrics() extremes {
	return extremes{math.MaxUint64, math.MinInt64 + 1, 1<<53 + 1, true}
}

var extreme = model.Define("extreme", "Whole numbers that no float holds", 1, struct{}{},
	func(*layer.Simulation, struct{}, model.Start) (extremes, error) { return extremes{}, nil })

func TestWholeNumbersAreExactEverywhere(t *testing.T) {
	scratch(t)
	const row = "18446744073709551615,-9223372036854775807,9007199254740993,1"
	assert.Regexp(t, `most +18446744073709551615\n +least +-9223372036854775807\n +odd +9007199254740993\n`,
		executeModel(t.Context(), extreme, "run --record r.csv").stdout)
	assert.Equal(t, `tick,most,least,odd,"done, at last"`+"\n0,"+row+"\n1,"+row+"\n", content(t, "r.csv"))
	assert.Contains(t, executeModel(t.Context(), extreme, "run --json").stdout,
		`{"done, at last":1,"least":-9223372036854775807,"most":18446744073709551615,"odd":9007199254740993}`)
}
