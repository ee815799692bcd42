//go:build !race

package cli_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// capped runs a shell command in which "$0" is the program, with 256 MiB of memory and 5 s of CPU time.
func capped(command string) string {
	cmd := exec.Command("sh", "-c", "ulimit -d 262144 && ulimit -t 5 && "+command, must(os.Executable()))
	cmd.Env = append(os.Environ(), beProgram+"=1", "GOMAXPROCS=2") // Threads count against the cap.
	out, _ := cmd.CombinedOutput()
	return string(out)
}

func TestLimitsAreRefusedAtOnce(t *testing.T) {
	scratch(t)
	put(t, "claims.xyz", "1000000000\n\nH 1 2 3\n")
	put(t, "wide.xyz", "1\nProperties=pos:R:3:memory:R:1000000000\n1 2 3\n")
	put(t, "claims.checkpoint", "\x89SHOAL\r\n\x01\x00\x00\x00\xff\xff\xff\x7f")
	put(t, "long.csv", "x,y\n"+strings.Repeat(",", 20<<20))
	put(t, "huge.csv", "")
	require.NoError(t, os.Truncate("huge.csv", 1<<31))
	values := "=" + strings.Join(strings.Split("123456789", ""), ",")
	for args, message := range map[string]string{
		"run walk --agents 1073741825":        "1073741825",
		"run walk --steps 1e10":               "from 0 to 2147483647",
		"run walk --in claims.xyz":            "claims 1000000000 atoms",
		"run walk --in wide.xyz":              "1 to 16384 columns",
		"run walk --in long.csv":              "longer than 1 MiB",
		"run walk --in huge.csv":              "smaller than 2 GiB",
		"run walk --in /dev/zero":             "not UTF-8 text",
		"run walk --resume /dev/zero":         "some other kind of file",
		"run walk --resume claims.checkpoint": "claims 2147483647 bytes",
		"run walk --png a.png --size 100000":  "from 128 to 4096",
		"sweep walk --out s --seeds 1e6 --vary stride" + values + " --vary agents" + values: "81000000 runs, and the limit is",
	} {
		assert.Contains(t, capped(`"$0" `+args), message, args)
	}
}

func TestMoreAgentsThanMemoryHoldsAreOneLine(t *testing.T) {
	scratch(t)
	put(t, "r.csv", "precious")
	assert.Regexp(t, `^[^\n]*walkers: 1000000000 agents: not enough memory[^\n]*\nexit 1\n$`,
		capped(`"$0" run walk --agents 1e9 --record r.csv --checkpoint c; echo exit $?`))
	assert.Equal(t, map[string]string{"r.csv": "precious"}, snapshot(t))
}

func TestWhatGrowsWithTheAgentsFailsInOneLine(t *testing.T) {
	scratch(t)
	for _, args := range []string{
		"flocking --agents 6e5", "schelling --agents 1.5e6", "wolfsheep --agents 4e5 --steps 9",
		"sir --agents 1.3e6 --set side=2000 --png a.png", "life --set side=1100 --set density=1 --png a.png",
	} {
		assert.Regexp(t, `^[^\n]*not enough memory[^\n]*\nexit 1\n$`, capped(`"$0" run --steps 0 `+args+`; echo exit $?`), args)
	}
}

func TestATableOnStandardOutputIsAlone(t *testing.T) {
	scratch(t)
	succeed(t, "run walk --out want.csv")
	assert.Contains(t, capped(`"$0" run walk --out /dev/stdout >redirected.csv`), "state_sha256")
	capped(`"$0" run walk --out /dev/stdout | "$0" run walk --steps 0 --in /dev/stdin --out piped.csv`)
	assert.Equal(t, content(t, "want.csv"), content(t, "redirected.csv"))
	assert.Equal(t, content(t, "want.csv"), content(t, "piped.csv"))
}
