package shoalimpl

import (
	"bytes"
	"embed"
	"fmt"
	"hash/fnv"

	"github.com/shoal/shoal/asm"
)

// Stamp says what a package's code was generated from, beside what the program was built from.
type Stamp struct {
	Package string
	Version string
	// Written is the digest of the assembly that was written with the Go, and Linked that of the one in the program.
	Written, Linked uint64
	Sources         []Source
}

// Source is a package that kernels were compiled from.
type Source struct {
	Package   string
	Then, Now Origin
}

// Origin identifies the part of a package that kernels depend on.
type Origin struct {
	Text    uint64 // The sum of the digests of its files.
	Checks  uint64 // The digest of the checks that its generated code has the Go compiler make.
	LeftOut string // Those of its files that need build tags, if this build lacks one.
}

// Check fails with [asm.ErrStale] if generating again would give other code.
func (s Stamp) Check() error {
	stale := func(format string, args ...any) error {
		return fmt.Errorf("%w: %s", asm.ErrStale, fmt.Sprintf(format, args...))
	}
	if s.Version != Version {
		return stale("it was made for another version of shoal; run go generate in %s", s.Package)
	}
	if s.Written != s.Linked {
		return stale("its assembly and its Go were not written together; run go generate in %s", s.Package)
	}
	for _, source := range s.Sources {
		switch then, now := source.Then, source.Now; {
		case now.LeftOut != "":
			return stale("it was made from %s of %s, and this build has other tags; keep what kernels use in files that "+
				"every build has, or run go generate with the tags in GOFLAGS", now.LeftOut, source.Package)
		case then.Checks != now.Checks && source.Package != s.Package:
			return stale("the source of %s has changed; run go generate there and in %s", source.Package, s.Package)
		case then != now:
			return stale("the source of %s has changed; run go generate in %s", source.Package, s.Package)
		}
	}
	return nil
}

// Digest hashes a file's text. Line endings do not count.
func Digest(text []byte) uint64 {
	h := fnv.New64a()
	for part := range bytes.SplitSeq(text, []byte("\r")) {
		h.Write(part)
	}
	return h.Sum64()
}

// Embedded returns the sum of the digests of the files at the top of an embedded folder.
func Embedded(files embed.FS) (sum uint64) {
	// Reading what embed has listed cannot fail.
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		text, _ := files.ReadFile(entry.Name())
		sum += Digest(text)
	}
	return sum
}

// Promoted is the type of a field that generated code sets against a promoted field or method of the same name. If the
// latter is overridden, the selector becomes ambiguous, and the build fails.
type Promoted struct{}
