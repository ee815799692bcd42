package program

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const clean = `path	example.com/m/cmd/a
mod	example.com/m	v0.0.0-20260101000000-0123456789ab	
dep	example.com/lib	v1.2.0	h1:lib=
build	GOARCH=amd64
build	vcs.revision=0123456789abcdef
build	vcs.modified=false
`

// edited names the source of the clean build, after the replacements.
func edited(t *testing.T, oldAndNew ...string) (string, bool) {
	build, err := debug.ParseBuildInfo(strings.NewReplacer(oldAndNew...).Replace(clean))
	require.NoError(t, err)
	return sourceOf(build)
}

func TestBuildsOfOneSourceShareAnID(t *testing.T) {
	want, ok := edited(t)
	require.True(t, ok)
	assert.Contains(t, want, "revision 0123456789abcdef")
	for _, setting := range []string{"GOARCH=arm64", "GOAMD64=v3", "-trimpath=true", `-ldflags="-s -w"`, "CGO_ENABLED=0"} {
		got, _ := edited(t, "GOARCH=amd64", setting)
		assert.Equal(t, want, got, setting)
	}
}

func TestWhatChoosesOtherCodeChangesTheID(t *testing.T) {
	seen := map[string]bool{}
	for name, edit := range map[string][]string{
		"nothing":             {},
		"the revision":        {"abcdef", "abcdee"},
		"the main package":    {"cmd/a", "cmd/b"},
		"a tag":               {"GOARCH=amd64", "-tags=fast"},
		"a linked string":     {"GOARCH=amd64", `-ldflags="-X main.mode=a"`},
		"that string's value": {"GOARCH=amd64", `-ldflags="-X main.mode=b"`},
		"a module's version":  {"v1.2.0", "v1.3.0"},
		"a published fork":    {"\th1:lib=", "\n=>\texample.com/fork\tv1.2.0\th1:fork="},
		"go install":          {"ab\t\n", "ab\th1:m=\n", "vcs.", "no."},
	} {
		got, ok := edited(t, edit...)
		assert.True(t, ok, name)
		assert.False(t, seen[got], name)
		seen[got] = true
	}
}

func TestARevisionIsNotTrustedForFilesOutsideIt(t *testing.T) {
	for name, edit := range map[string][]string{
		"an edited tree":       {"modified=false", "modified=true"},
		"no repository":        {"vcs.", "no."},
		"a list of files":      {"example.com/m/cmd/a", "command-line-arguments"},
		"a module in a folder": {"\th1:lib=", "\n=>\t../lib\t(devel)\t"},
		"a workspace":          {"v1.2.0\th1:lib=", "(devel)\t"},
	} {
		_, ok := edited(t, edit...)
		assert.False(t, ok, name)
	}
}

func TestAProgramWithNoRevisionIsItsExecutable(t *testing.T) {
	path, err := os.Executable()
	require.NoError(t, err)
	code, err := os.ReadFile(path)
	require.NoError(t, err)
	got, err := ID()
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("executable %.16x", sha256.Sum256(code)), got)
}
