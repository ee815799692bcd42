package emit

import (
	"fmt"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/gen/internal/backend"
)

// files returns all that goes with the package's assembly, which is nil if there are no kernels.
func (u *unit) files(assembly []byte) (map[string][]byte, error) {
	files := map[string][]byte{}
	body, stubs, others, tests := u.newWriter(), u.newWriter(), u.newWriter(), u.newWriter()
	references := tests.newReference()
	digest := shoalimpl.Digest(assembly)
	if assembly != nil {
		linked := u.name("Assembly")
		files[asmFile] = fmt.Appendf(assembly, "\nDATA ·%s+0(SB)/8, $%#016x\nGLOBL ·%[1]s(SB), RODATA|NOPTR, $8\n", linked, digest)
		stubs.printf("// The assembly sets this to its digest.\nvar %s uint64\n", linked)
		others.printf("const %s = %#x\n", linked, digest)
	}
	for _, k := range u.kernels {
		signature := "(f *shoalimpl.Frame) shoalimpl.Status"
		if k.isRule() {
			if err := body.rule(k); err != nil {
				return nil, err
			}
			tests.ruleTest(k, references)
		} else {
			body.column(k)
			tests.columnTest(k, references)
			signature = "(" + k.layout.Params() + ") int"
		}
		for _, k := range k.parts() {
			for _, isa := range backend.AMD64.ISAs {
				stubs.printf("//go:noescape\nfunc %s%s\n", k.symbol(isa.Name), signature)
				others.printf("func %s%s {\npanic(\"this build has no assembly\")\n}\n", k.symbol(isa.Name), signature)
			}
		}
	}
	if err := body.guard(files, digest); err != nil {
		return nil, err
	}
	for _, f := range []struct {
		name, constraint string
		*writer
	}{{goFile, "", body}, {stubFile, "!purego", stubs}, {otherFile, "!amd64 || purego", others}, {testFile, "", tests}} {
		if f.Len() == 0 {
			continue
		}
		var err error
		if files[f.name], err = f.file(f.constraint); err != nil {
			return nil, err
		}
	}
	return files, nil
}
