package peers

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed src
var sources embed.FS

// Kit is the absolute path of a folder that holds installed and built peers. Each is set up when first asked for.
type Kit string

// output runs a command to its end. Its error carries what the command printed.
func output(cmd *exec.Cmd) (string, error) {
	printed, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, printed)
	}
	return string(printed), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// debian installs a package, unless the file that it brings is there.
func debian(name, file string) error {
	if exists(file) {
		return nil
	}
	if os.Geteuid() != 0 {
		return fmt.Errorf("%s is missing: run sudo apt-get install %s", file, name)
	}
	log.Printf("installing %s from Debian", name)
	if _, err := output(exec.Command("apt-get", "update")); err != nil {
		return err
	}
	_, err := output(exec.Command("apt-get", "install", "-y", "--no-install-recommends", name))
	return err
}

// conda installs a package in an environment of its own, unless it is there, and returns the path of one of its programs.
func (k Kit) conda(name, program string) (string, error) {
	env := filepath.Join(string(k), name)
	path := filepath.Join(env, "bin", program)
	if exists(path) {
		return path, nil
	}
	log.Printf("installing %s from conda-forge", name)
	_, err := output(exec.Command("micromamba", "create", "-y", "-p", env, "--override-channels", "-c", "conda-forge", name))
	if errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("%s comes from conda-forge: put micromamba on the PATH", name)
	}
	return path, err
}

// source unpacks the embedded sources, and returns the path of one.
func (k Kit) source(name string) (string, error) {
	dir := filepath.Join(string(k), "src")
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return filepath.Join(dir, name), os.CopyFS(string(k), sources)
}

// compile builds a C++ file for a value of g++'s -march. The program's name holds a hash of its sources, so that none is stale.
func (k Kit) compile(source, march string) (string, error) {
	text, err := os.ReadFile(source)
	header, headerErr := fs.ReadFile(sources, "src/driver.h")
	if err := errors.Join(err, headerErr, os.MkdirAll(string(k), 0o755), debian("g++", "/usr/bin/g++")); err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s-%s-%.6x", strings.TrimSuffix(filepath.Base(source), ".cpp"), march, sha256.Sum256(append(text, header...)))
	program := filepath.Join(string(k), name)
	if !exists(program) {
		log.Printf("building %s", name)
		_, err = output(exec.Command("g++", "-std=c++17", "-O3", "-march="+march, "-ffast-math", "-DNDEBUG", source, "-o", program))
	}
	return program, err
}

func (k Kit) cpp(name, march string, job Job) (Runner, error) {
	source, err := k.source(name)
	if err != nil {
		return nil, err
	}
	program, err := k.compile(source, march)
	if err != nil {
		return nil, err
	}
	return start(job, program)
}

// Cells is the intrinsics cell list, built for a value of g++'s -march: haswell for AVX2, or native. It does Sum and Circles.
func (k Kit) Cells(march string) Peer {
	return func(job Job) (Runner, error) { return k.cpp("cells.cpp", march, job) }
}

// Nanoflann is a [Peer] for Sum, Read, Lists and Nearest.
func (k Kit) Nanoflann(job Job) (Runner, error) {
	if err := debian("libnanoflann-dev", "/usr/include/nanoflann.hpp"); err != nil {
		return nil, err
	}
	return k.cpp("nanoflann.cpp", "native", job)
}

// Scipy is a [Peer] for Pairs.
func (k Kit) Scipy(job Job) (Runner, error) {
	python, err := k.conda("scipy", "python")
	script, scriptErr := k.source("pairs.py")
	if err := errors.Join(err, scriptErr); err != nil {
		return nil, err
	}
	return start(job, python, script)
}
