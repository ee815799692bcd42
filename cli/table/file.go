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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a table that is read.
const (
	MaxBytes   = 1<<31 - 1 // In the file.
	MaxColumns = 1 << 14   // In a row.
)

// populationColumn is the column that says which population a row belongs to.
const populationColumn = "population"

// File is a table's text. It does not change, so many runs may start from it at once.
type File struct {
	name    string
	text    string
	reading reading
}

func newFile(name, text string, how reading) *File { return &File{name, text, how} }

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
	f := newFile(name, text.String(), reading{Version: current})
	if !strings.Contains(f.text, "\n") {
		f.text = strings.ReplaceAll(f.text, "\r", "\n") // Excel's "CSV (Macintosh)".
	}
	return f, nil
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

// rows is a table's body, whatever its format.
type rows interface {
	// next returns a row that is not empty, or io.EOF. The cells are valid until the next call.
	next() (cells []string, err error)
	// line returns the line on which the last row began, or at first the header's.
	line() int
}

// sheet is a table that has been read up to its first row.
type sheet struct {
	rows
	header  []string
	decimal decimalMarks
	note    string // What the user should know about how the file was read.
}

// open finds the header, which names some of the fields.
func (f *File) open(fields []string) (*sheet, error) {
	if IsXYZ(f.name) {
		return f.openXYZ(fields)
	}
	return f.openCSV(fields)
}

// errorAt places a message on a line, counted from 1.
func (f *File) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %w", f.name, line, fmt.Errorf(format, args...))
}

// lines walks a text line by line.
type lines struct {
	rest   string
	number int // Of the line last cut.
}

func (l *lines) cut() (line string, ok bool) {
	if l.rest == "" {
		return "", false
	}
	line, l.rest, _ = strings.Cut(l.rest, "\n")
	l.number++
	return strings.TrimSuffix(line, "\r"), true
}

func (l *lines) line() int { return l.number }

// words splits a line at white space, into the memory of cells. It stops past the limit on columns.
func words(cells []string, line string) []string {
	cells = cells[:0]
	for word := range strings.FieldsSeq(line) {
		if cells = append(cells, word); len(cells) > MaxColumns {
			break
		}
	}
	return cells
}
