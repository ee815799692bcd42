// Package namedfile digests the files that a model's parameters name. A model may open such a file, and then its results
// depend on that file's content too.
package namedfile

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"

	"github.com/shoal/shoal/cli/model"
)

// Sums returns, by its path, the digest of each readable file that a text parameter names. A parameter in varied takes
// the values given there in place of its own.
func Sums(params model.Params, varied map[string][]string) map[string]string {
	sums := map[string]string{}
	for name, value := range params.Map() {
		if _, err := params.With(name, "any text"); err != nil {
			continue // A number or a bool.
		}
		paths, ok := varied[name]
		if !ok {
			paths = []string{value}
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			if sum, err := Sum(path); err == nil {
				sums[path] = sum
			}
		}
	}
	return sums
}

// Sum returns the SHA-256 of a file, in hexadecimal.
func Sum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // Only read.
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
