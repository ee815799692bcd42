package cli_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPandasAndASEReadTheFilesUnaided(t *testing.T) {
	python := cmp.Or(os.Getenv("SHOAL_TEST_PYTHON"), "python3")
	need(t, "python", exec.Command(python, "-c", "import ase, pandas").Run())
	script := must(filepath.Abs("testdata/readers.py"))
	scratch(t)
	put(t, "summary.json", succeed(t, "run chase --steps 6 --every 2 --set mortality=0.1 --json --record record.csv --trajectory frames.xyz --out agents.csv"))
	succeed(t, "run walk --steps 2 --set mortality=1 --record extinct.csv")
	fail(t, 1, "sweep walk --seeds 10 --vary stride=0.5,2 --set fail_seed=3 --out sweep", "2 runs failed")
	out, err := exec.Command(python, script).CombinedOutput()
	require.NoError(t, err, "%s", out)

	// What they write loads in turn.
	want := summarize(t, "run chase --steps 0 --in agents.csv")
	require.Equal(t, want, summarize(t, "run chase --steps 0 --in pandas.csv"))
	require.Equal(t, want.Agents, summarize(t, "run chase --steps 0 --in ase.xyz").Agents)
}
