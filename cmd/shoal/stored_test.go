package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inStoredFolder moves the test into a copy of the files that the first release wrote.
func inStoredFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/24902db")))
	t.Chdir(dir)
}

func assertUnbroken(t *testing.T, name, printed string) {
	var want, got outcome
	require.NoError(t, json.Unmarshal([]byte(content(t, name+"-unbroken.json")), &want))
	require.NoError(t, json.Unmarshal([]byte(printed), &got))
	assert.Equal(t, want, got)
}

func TestAStoredRunResumesInItsOwnFiles(t *testing.T) {
	inStoredFolder(t)
	const command = "run sir --agents 24 --set side=6 --set infected=3 --seed 5 --every 3 --checkpoint sir.ckpt --record sir.csv --trajectory sir.xyz"
	frames := content(t, "sir.xyz")
	code, _, stderr := execute(t, models, command+" --steps 10")
	assert.Equal(t, 1, code)
	assert.Regexp(t, `the code may have changed.*--resume sir.ckpt.*--overwrite`, stderr)

	// Saving it again without its files does not disown them.
	code, _, stderr = execute(t, models, "run sir --resume sir.ckpt --checkpoint sir.ckpt")
	require.Zero(t, code, stderr)
	assert.Contains(t, stderr, "carrying on from tick 7 all the same")

	code, _, stderr = execute(t, models, command+" --steps 10 --resume sir.ckpt")
	require.Zero(t, code, stderr)
	code, stdout, stderr := execute(t, models, command+" --steps 14 --json")
	require.Zero(t, code, stderr)
	assertUnbroken(t, "sir", stdout)
	assert.Equal(t, content(t, "sir-unbroken.csv"), content(t, "sir.csv"))
	assert.True(t, strings.HasPrefix(content(t, "sir.xyz"), frames[:strings.LastIndex(frames, "\n24\n")]))
	assert.Regexp(t, `(?s)^([^=]*=)+?0\n.*tick=3\n.*tick=6\n.*tick=9\n.*tick=12\n.*tick=14\n`, content(t, "sir.xyz"))
	assert.Equal(t, 6, strings.Count(content(t, "sir.xyz"), "tick="))
}

func TestAStoredRunResumesFromItsTable(t *testing.T) {
	inStoredFolder(t)
	rows := content(t, "boids.csv")
	code, stdout, stderr := execute(t, models, "run boids --in boids-start.csv --resume boids.ckpt --steps 9 --record boids.csv --chart c.png --json")
	require.Zero(t, code, stderr)
	assertUnbroken(t, "boids", stdout)
	assert.True(t, strings.HasPrefix(content(t, "boids.csv"), rows))
	assert.Equal(t, 11, strings.Count(content(t, "boids.csv"), "\n"))

	code, _, stderr = execute(t, models, "run boids --resume boids.ckpt --steps 9 --record sir.csv")
	assert.Equal(t, 1, code)
	assert.Contains(t, stderr, "its header is")
}
