package main

import (
	"bytes"
	"debug/elf"
	"debug/gosym"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// binary is a package's tests.
type binary struct {
	image []byte
	lines *gosym.Table
	shift uint64 // From a place in the image to its address.
}

// hideVariable makes a test binary run as on a CPU without AVX-512.
const hideVariable = "SHOAL_MUTATE_HIDE_AVX512"

// hideAVX512 joins each package's tests. With it, the fate of an AVX2 mutant is the same on every machine.
const hideAVX512 = `package %s_test

import (
	"os"

	"github.com/klauspost/cpuid/v2"
	"github.com/shoal/shoal/asm"
)

func init() {
	if os.Getenv("` + hideVariable + `") != "" {
		cpuid.CPU.Disable(cpuid.AVX512F)
		if asm.Use(asm.AVX2); asm.Supported()[len(asm.Supported())-1] != asm.AVX2 {
			panic("AVX-512 could not be hidden")
		}
	}
}
`

func goCommand(dir string, args ...string) (string, error) {
	var out, complaints bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &complaints
	if err := runCommand(cmd); err != nil {
		return "", fmt.Errorf("go %s in %s: %w\n%s%s", args[0], dir, err, &out, &complaints)
	}
	return strings.TrimSpace(out.String()), nil
}

// build compiles the tests of the package in dir, with its files in a new folder under scratch.
func build(dir, scratch string) (*binary, error) {
	pkg, err := goCommand(dir, "list", "-f", "{{.Name}}")
	if err != nil {
		return nil, err
	}
	if scratch, err = os.MkdirTemp(scratch, pkg); err != nil {
		return nil, err
	}
	added, overlay, name := filepath.Join(scratch, "hide.go"), filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "test")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(dir, "shoal_hide_test.go"): added}})
	if err != nil {
		return nil, err
	}
	for file, text := range map[string][]byte{added: fmt.Appendf(nil, hideAVX512, pkg), overlay: replace} {
		if err := os.WriteFile(file, text, 0o666); err != nil {
			return nil, err
		}
	}
	if _, err := goCommand(dir, "test", "-c", "-vet=off", "-trimpath=false", "-ldflags=-s -w", "-overlay", overlay, "-o", name); err != nil {
		return nil, err
	}
	return open(name)
}

func open(name string) (*binary, error) {
	image, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	text := file.Section(".text")
	table, err := file.Section(".gopclntab").Data()
	if err != nil {
		return nil, err
	}
	b := &binary{image: image, shift: text.Addr - text.Offset}
	b.lines, err = gosym.NewTable(nil, gosym.NewLineTable(table, text.Addr))
	return b, err
}

// patched returns a copy of the image in which patch has changed a mutant's instruction.
func (b *binary) patched(m *mutant, patch func(code []byte) error) ([]byte, error) {
	pc, _, err := b.lines.LineToPC(m.routine.File, m.before().line)
	if err != nil {
		return nil, err
	}
	image := bytes.Clone(b.image)
	return image, patch(image[pc-b.shift:])
}
