package shoalimpl

import (
	"bytes"
	"embed"
	"fmt"
	"hash/fnv"

	"github.com/shoal/shoal/asm"
)

// Source pairs the digest that a package's files had when code was generated from them with the one they have now.
type Source struct{ Package, Then, Now string }

// CheckStamp fails with [ErrStale] unless the code generated for pkg comes from this [Version] and from today's sources.
func CheckStamp(pkg, version string, sources ...Source) error {
	if version != Version {
		return fmt.Errorf("%w: it was made for another version of shoal; run go generate in %s", asm.ErrStale, pkg)
	}
	for _, s := range sources {
		if s.Then != s.Now {
			return fmt.Errorf("%w: the source of %s has changed; run go generate in %s", asm.ErrStale, s.Package, pkg)
		}
	}
	return nil
}

// Digest hashes the files at the top of an embedded folder, in order of name. Line endings do not count.
func Digest(files embed.FS) string {
	// Reading what embed has listed cannot fail.
	entries, _ := files.ReadDir(".")
	h := fnv.New64a()
	for _, entry := range entries {
		text, _ := files.ReadFile(entry.Name())
		h.Write(bytes.ReplaceAll(text, []byte("\r"), nil))
	}
	return fmt.Sprintf("%016x", h.Sum64())
}
