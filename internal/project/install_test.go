//go:build unix

package project

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	modules "golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/shoal/shoal/internal/outside"
	"github.com/shoal/shoal/internal/testmode"
)

const version = "v0.1.0"

// user is someone outside the checkout with an empty module cache. All that they fetch comes from this machine: shoal as
// the test publishes it, and its requirements from the checkout's own module cache.
type user struct {
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T, proxy string, env ...string) *user {
	checkout := &user{t, outside.Checkout(t), os.Environ()}
	cache := strings.TrimSpace(checkout.sh("go mod tidy -diff && go env GOMODCACHE"))
	home := t.TempDir()
	return &user{t, t.TempDir(), append(append(os.Environ(),
		"GOPROXY="+proxy+"file://"+cache+"/cache/download", "GOSUMDB=off", "GOWORK=off", "GOFLAGS=-modcacherw -trimpath -buildvcs=false",
		"GOMODCACHE="+filepath.Join(home, "mod"), "GOBIN="+home, "PATH="+home+":"+os.Getenv("PATH"),
	), env...)}
}

func (u *user) sh(script string) string {
	u.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env, cmd.Stderr = u.dir, u.env, &stderr
	out, err := cmd.Output()
	require.NoError(u.t, err, "%s\n%s%s", script, out, &stderr)
	return string(out)
}

func (u *user) write(name, text string) {
	require.NoError(u.t, os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o666))
}

// viaZip publishes the checkout as a module zip, in a folder that serves as a proxy.
func viaZip(t *testing.T) *user {
	proxy := &user{t: t, dir: t.TempDir()}
	var archive bytes.Buffer
	require.NoError(t, zip.CreateFromDir(&archive, modules.Version{Path: module, Version: version}, outside.Checkout(t)))
	gomod, err := os.ReadFile(filepath.Join(outside.Checkout(t), "go.mod"))
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Join(proxy.dir, module, "@v"), 0o777))
	for name, text := range map[string]string{
		"list": version, version + ".info": `{"Version":"` + version + `"}`, version + ".mod": string(gomod), version + ".zip": archive.String(),
	} {
		proxy.write(filepath.Join(module, "@v", name), text)
	}
	return newUser(t, "file://"+proxy.dir+",")
}

// viaGit publishes the checkout as a tagged repository, which git takes for shoal's own address.
func viaGit(t *testing.T) *user {
	repo := &user{t, t.TempDir(), append(os.Environ(), "CHECKOUT="+outside.Checkout(t))}
	repo.sh(`git init -q . && git --work-tree="$CHECKOUT" add -A &&
		git -c user.name=shoal -c user.email=shoal@example.com commit -qm release && git tag ` + version)
	return newUser(t, "", "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+repo.dir+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
}

const embedder = `package main

import (
	"fmt"

	"github.com/shoal/shoal/messaging"
)

func main() {
	list, _ := messaging.NewSpatial2D[string](1)
	list.Output("near", 0, 0.5)
	list.Output("far", 0, 9)
	list.Finalize()
	for name, d2 := range list.ReadNearby(0, 0, 1) {
		fmt.Println(*name, d2)
	}
}
`

func TestInstall(t *testing.T) {
	testmode.Exhaustive(t)
	for name, publish := range map[string]func(*testing.T) *user{"zip": viaZip, "git": viaGit} {
		t.Run(name, func(t *testing.T) {
			u := publish(t)
			u.sh("go install " + module + "/cmd/shoal@latest " + module + "/cmd/shoalgen@latest")
			require.Regexp(t, `"agents": ?100000,\s*"steps": ?200`, u.sh("shoal run circles --agents 100000 --steps 200 --json"))
			u.write("main.go", embedder)
			require.Equal(t, "near 0.25\n", u.sh("go mod init example.com/embedder && go get "+module+"/messaging && go run ."))
			u.write("double.go", "package main\n\n//shoal:kernel Double\nfunc double(x []float32) {\n\tfor i := range x {\n\t\tx[i] *= 2\n\t}\n}\n")
			require.Contains(t, u.sh("shoalgen -explain && go build ."), "AVX2")
		})
	}
}

// TestTutorial does what the tutorial says. A Go block is the file that its first line names, a shell block is run, and a
// text block is part of what the shell block before it printed.
func TestTutorial(t *testing.T) {
	testmode.Exhaustive(t)
	page, err := os.ReadFile(filepath.Join(outside.Checkout(t), "docs", "tutorial.md"))
	require.NoError(t, err)
	u, printed, checked := viaZip(t), "", 0
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		switch kind, text := block[1], block[2]; kind {
		case "go":
			name, code, _ := strings.Cut(strings.TrimPrefix(text, "// "), "\n")
			u.write(name, code)
		case "sh":
			printed = u.sh("exec 2>&1\n" + text)
		default:
			require.Contains(t, strings.Join(strings.Fields(printed), " "), strings.Join(strings.Fields(text), " "))
			checked++
		}
	}
	require.GreaterOrEqual(t, checked, 3)
}
