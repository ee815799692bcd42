// Command routines writes the hand-scheduled assembly of package routines into the current folder. Run it through
// `go generate ./internal/routines`.
//
// A family of routines is one file here, and one pair of files there. Its function is called once for each instruction
// set, and builds on [target], which hides what differs between them.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// families maps the stem of each pair of generated files to the function that fills them.
var families = map[string]func(*target){
	"bin":        binning,
	"collate":    collate,
	"compact":    compaction,
	"filter":     filters,
	"interleave": interleave,
	"locate":     locating,
	"rank":       rank,
	"reduce":     reductions,
	"sift":       sift,
}

func main() {
	log.SetFlags(0)
	for name, family := range families {
		if err := write(name, family); err != nil {
			log.Fatalf("routines: %s: %v", name, err)
		}
	}
}

func write(name string, family func(*target)) error {
	file, err := compile(family)
	if err != nil {
		return err
	}
	config := printer.Config{Name: "gen/routines", Pkg: "routines"}
	for suffix, form := range map[string]printer.Builder{".s": printer.NewGoAsm, ".go": printer.NewStubs} {
		text, err := form(config).Print(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(name+"_gen_amd64"+suffix, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// compile builds a family for both instruction sets, and allocates its registers.
func compile(family func(*target)) (*ir.File, error) {
	ctx := build.NewContext()
	ctx.ConstraintExpr("!purego")
	data := map[string]operand.Mem{}
	narrow := map[*ir.Function]bool{}
	for _, wide := range []bool{false, true} {
		family(newTarget(ctx, wide, data))
		file, err := ctx.Result()
		if err != nil {
			return nil, err
		}
		for _, f := range file.Functions() {
			narrow[f] = narrow[f] || !wide
		}
	}
	file, _ := ctx.Result()
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	for _, f := range file.Functions() {
		if narrow[f] {
			if err := checkAVX2(f); err != nil {
				return nil, err
			}
		}
	}
	return file, nil
}

// checkAVX2 refuses what would run on the AVX-512 machine that generates it, and fault on others.
func checkAVX2(f *ir.Function) error {
	for _, inst := range f.Instructions() {
		for _, r := range inst.Registers() {
			if r.Kind() == reg.KindOpmask || r.Kind() == reg.KindVector && (r.Size() > 32 || reg.ToPhysical(r).PhysicalIndex() > 15) {
				return fmt.Errorf("%s: %s uses %s, which AVX2 lacks", f.Name, inst.Opcode, r.Asm())
			}
		}
		for _, isa := range inst.ISA {
			if strings.HasPrefix(isa, "AVX512") {
				return fmt.Errorf("%s: %s needs %s", f.Name, inst.Opcode, isa)
			}
		}
	}
	return nil
}
