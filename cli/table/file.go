package table

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shoal/shoal/internal/memory"
)

// The limits on a table that is read.
const (
	MaxBytes   = 1<<31 - 1 // In the file.
	MaxColumns = 1 << 14   // In a row.
)

// File is a table's text. It does not change, so many runs may start from it at once.
type File struct {
	name    string
	text    string
	reading reading

	body      func() string // The text, with its lines ended as the reader wants them.
	lastFrame func() (*frame, error)
}

func newFile(name, text string, how reading) *File {
	f := &File{name: name, text: text, reading: how}
	f.body = sync.OnceValue(func() string {
		if f.fieldsOnly() {
			return text
		}
		return withLineFeeds(text)
	})
	f.lastFrame = sync.OnceValues(f.findLastFrame)
	return f
}

// Open reads the table at path. A name that ends in .xyz or .extxyz is XYZ, and any other is CSV.
func Open(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Only read.
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return load(path, f, info.Size())
}

// Load is [Open] for text that is not in a file. The name picks the format, and stands in errors.
func Load(name string, r io.Reader) (*File, error) { return load(name, r, 0) }

func load(name string, r io.Reader, size int64) (*File, error) {
	var text textBuilder
	if size < MaxBytes {
		if err := memory.Check(int(size), 1); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		text.Grow(int(size))
		decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
		var err error
		if size, err = io.Copy(&text, io.LimitReader(decoded, MaxBytes)); errors.Is(err, errBinary) {
			return nil, fmt.Errorf("%s is %w: save it as CSV (UTF-8) or XYZ", name, err)
		} else if err != nil {
			return nil, err
		}
	}
	if size >= MaxBytes {
		return nil, fmt.Errorf("%s: a table must be smaller than 2 GiB; start a larger run from a checkpoint", name)
	}
	whole := text.String()
	if !strings.Contains(whole, "\n") {
		whole = strings.ReplaceAll(whole, "\r", "\n") // Stored sweeps hold the digest of the text in this form.
	}
	return newFile(name, whole, reading{Version: current}), nil
}

var errBinary = errors.New("not UTF-8 text")

// textBuilder refuses a binary file at its first zero byte, without reading the rest.
type textBuilder struct{ strings.Builder }

func (t *textBuilder) Write(b []byte) (int, error) {
	if bytes.IndexByte(b, 0) >= 0 {
		return 0, errBinary
	}
	return t.Builder.Write(b)
}

// Name returns the path or name that the table was read under.
func (f *File) Name() string { return f.name }

// Text returns the table as UTF-8, in a form that [Load] reads back unchanged.
func (f *File) Text() string { return f.text }

// SHA256 identifies the table's text.
func (f *File) SHA256() string {
	sum := sha256.Sum256([]byte(f.text))
	return hex.EncodeToString(sum[:])
}

// IsXYZ reports whether a file of that name is read and written as XYZ.
func IsXYZ(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".xyz" || ext == ".extxyz"
}

// errorAt places a message on a line, counted from 1.
func (f *File) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %w", f.name, line, fmt.Errorf(format, args...))
}
