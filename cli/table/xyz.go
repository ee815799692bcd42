package table

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/spelling"
)

// frame is the last frame of an XYZ file, which is the one that is read, as in ASE.
type frame struct {
	body    lines             // Its rows, and nothing after them.
	earlier int               // How many frames come before it.
	keys    map[string]string // What its comment line says as key=value, with the keys in lower case.
	hasText bool              // Whether the comment line says more than that.

	isPlain     bool // Whether it leaves its columns unnamed.
	columns     []column
	vectors     []int // The columns that are coordinates or momenta.
	hasPosition bool
}

// xyzRows reads the rows of one frame.
type xyzRows struct {
	lines
	file  *File
	cells []string
}

func (x *xyzRows) next() ([]string, error) {
	line, ok := x.cutFilled()
	if !ok {
		return nil, io.EOF
	}
	x.cells = x.file.words(x.cells, line)
	return x.cells, nil
}

func (f *File) openXYZ() (*sheet, error) {
	last, err := f.lastFrame()
	if err != nil {
		return nil, err
	}
	return &sheet{rows: &xyzRows{lines: last.body, file: f}, columns: slices.Clone(last.columns), headerLine: last.body.number, frame: last}, nil
}

func (f *File) findLastFrame() (*frame, error) {
	last, comment := &frame{earlier: -1}, ""
	for at := (lines{rest: f.body()}); ; last.earlier++ {
		text, body, err := f.nextFrame(&at)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		comment, last.body = text, body
	}
	if last.earlier < 0 {
		return nil, fmt.Errorf("%s is empty: an XYZ file begins with its number of atoms", f.name)
	}
	last.keys, last.hasText = commentKeys(comment)
	if f.fieldsOnly() {
		delete(last.keys, "properties")
		if match := unquotedProperties.FindStringSubmatch(comment); match != nil {
			last.keys["properties"] = match[1]
		}
	}
	properties, extended := last.keys["properties"]
	if last.isPlain = !extended; last.isPlain {
		properties = "species:S:1:pos:R:3"
	}
	if err := last.expand(properties, f.fieldsOnly()); err != nil {
		return nil, f.errorAt(last.body.number, "%w", err)
	}
	return last, nil
}

// nextFrame passes over one frame. It takes no memory for the atoms or the columns that the frame claims.
func (f *File) nextFrame(at *lines) (comment string, body lines, err error) {
	line, ok := at.cutFilled()
	if !ok {
		return "", body, io.EOF
	}
	count, err := strconv.ParseUint(strings.TrimSpace(line), 10, 64)
	if err != nil {
		return "", body, f.errorAt(at.number, "%.40q is not a number of atoms; does the count above match its rows?", line)
	}
	began := at.number
	comment, _ = at.cut()
	body = *at
	for found := range count {
		if _, ok := at.cutFilled(); !ok {
			return "", body, f.errorAt(began, "the frame claims %d atoms, but the file ends after %d", count, found)
		}
	}
	body.rest = body.rest[:len(body.rest)-len(at.rest)]
	return comment, body, nil
}

// keyValue matches one pair of a comment line. Either side may be quoted, and a value may be a list in brackets.
var keyValue = regexp.MustCompile(`("[^"]*"|'[^']*'|[^\s="']+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|\{[^}]*\}|\[(?:[^\[\]]|\[[^\]]*\])*\]|\S*)`)

// unquotedProperties is all of a comment line that a table which gives fields alone is read for.
var unquotedProperties = regexp.MustCompile(`(?i)(?:^|\s)Properties\s*=\s*"?([^\s"]*)`)

// commentKeys reads a comment line, and reports whether it holds text besides its pairs.
func commentKeys(comment string) (keys map[string]string, hasText bool) {
	keys = map[string]string{}
	for len(keys) < MaxColumns {
		at := keyValue.FindStringSubmatchIndex(comment)
		if at == nil {
			break
		}
		key, value := strings.ToLower(strings.Trim(comment[at[2]:at[3]], `"'`)), comment[at[4]:at[5]]
		end := at[1]
		if comment[at[4]-1] != '=' && strings.Contains(value, "=") && !strings.ContainsAny(value[:1], `"'`) {
			value, end = "", at[4] // The key has no value, and this is the next pair.
		}
		if _, repeated := keys[key]; !repeated {
			keys[key] = strings.Trim(value, `"' `)
		}
		hasText, comment = hasText || strings.TrimSpace(comment[:at[0]]) != "", comment[end:]
	}
	return keys, hasText || strings.TrimSpace(comment) != ""
}

// expand turns extended XYZ's list of name:type:width into columns.
func (fr *frame) expand(properties string, fieldsOnly bool) error {
	parts := strings.SplitN(properties, ":", 3*MaxColumns+1)
	if len(parts)%3 != 0 {
		return fmt.Errorf("the Properties %.60q are not a list of name:type:width", properties)
	}
	for ; len(parts) > 0; parts = parts[3:] {
		name, key := parts[0], spelling.Key(parts[0])
		width, err := strconv.Atoi(parts[2])
		if err != nil || width < 1 || width > MaxColumns-len(fr.columns) {
			return fmt.Errorf("property %.40q has width %.20q: a row has 1 to %d columns", name, parts[2], MaxColumns)
		}
		for part := range width {
			c := column{title: name}
			switch isVector := width == 3 || width == 2 && !fieldsOnly; {
			case width == 1 && parts[1] == "S" && key == "species" && (fieldsOnly || !strings.HasSuffix(name, "_")): // That is a field.
				c = column{role: species}
			case isVector && isPosition(key):
				c, fr.hasPosition = column{title: axes[part], property: name, role: coordinate, axis: part}, true
			case isVector && key == "momenta":
				c = column{title: partName(name, part, width), property: name, role: momentum, axis: part}
			case isVector:
				c = column{title: partName(name, part, width), property: name}
			case width > 1:
				c = column{title: elementName(name, part), property: name}
			}
			if c.role == coordinate || c.role == momentum {
				fr.vectors = append(fr.vectors, len(fr.columns))
			}
			fr.columns = append(fr.columns, c)
		}
	}
	return nil
}

func isPosition(key string) bool { return key == "pos" || key == "positions" }

// partName names one column of a property that has several.
func partName(property string, part, width int) string {
	switch key := spelling.Key(property); {
	case width <= len(axes) && isPosition(key):
		return axes[part]
	case width <= len(axes) && (key == "vel" || key == "velo" || key == "velocities"):
		return "v" + axes[part]
	}
	return elementName(property, part)
}

func elementName(property string, part int) string { return fmt.Sprintf("%.100s[%d]", property, part) }
