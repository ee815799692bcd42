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

// xyzRows reads the rows of one frame.
type xyzRows struct {
	lines
	left    int
	cells   []string
	comment string
	keep    int // Plain XYZ may have columns past the position, which nothing names.
}

// openXYZ opens the last frame, as ASE does.
func (f *File) openXYZ(fields []string) (*sheet, error) {
	var last *xyzRows
	frames := 0
	for at := (lines{rest: f.text}); ; frames++ {
		frame, err := f.nextFrame(&at)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		last = frame
	}
	if last == nil {
		return nil, fmt.Errorf("%s is empty: an XYZ file begins with its number of atoms", f.name)
	}
	position := Position(fields)
	if position[0] == "" {
		return nil, fmt.Errorf("%s: XYZ gives positions, but the agents have no field x", f.name)
	}
	s := &sheet{rows: last, header: []string{"", position[0], position[1], position[2]}}
	var err error
	if match := propertiesKey.FindStringSubmatch(last.comment); match == nil {
		last.keep = len(s.header)
	} else if s.header, err = propertyColumns(match[1], position); err != nil {
		return nil, f.errorAt(last.number, "%w", err)
	}
	if frames > 1 {
		s.note = fmt.Sprintf("%s has %d frames: starting from the last", f.name, frames)
	}
	return s, nil
}

// nextFrame passes over one frame. It takes no memory for the atoms or the columns that the frame claims.
func (f *File) nextFrame(at *lines) (*xyzRows, error) {
	line, ok := at.cutFilled()
	if !ok {
		return nil, io.EOF
	}
	count, err := strconv.ParseUint(strings.TrimSpace(line), 10, 64)
	if err != nil {
		return nil, f.errorAt(at.number, "%.40q is not a number of atoms; does the count above match its rows?", line)
	}
	began := at.number
	comment, _ := at.cut()
	frame := &xyzRows{lines: *at, comment: comment}
	for ; uint64(frame.left) < count; frame.left++ {
		if _, ok := at.cutFilled(); !ok {
			return nil, f.errorAt(began, "the frame claims %d atoms, but the file ends after %d", count, frame.left)
		}
	}
	return frame, nil
}

var propertiesKey = regexp.MustCompile(`(?i)(?:^|\s)Properties\s*=\s*"?([^\s"]*)`)

// propertyColumns expands extended XYZ's list of name:type:width into one name for each column.
func propertyColumns(properties string, position [3]string) ([]string, error) {
	parts := strings.SplitN(properties, ":", 3*MaxColumns+1)
	if len(parts)%3 != 0 {
		return nil, fmt.Errorf("the Properties %.60q are not a list of name:type:width", properties)
	}
	var header []string
	for ; len(parts) > 0; parts = parts[3:] {
		name := parts[0]
		width, err := strconv.Atoi(parts[2])
		if err != nil || width < 1 || width > MaxColumns-len(header) {
			return nil, fmt.Errorf("property %.40q has width %.20q: a row has 1 to %d columns", name, parts[2], MaxColumns)
		}
		switch key := spelling.Key(name); {
		case width == 3 && (key == "pos" || key == "positions"):
			header = append(header, position[:]...)
		case width == 3 && (key == "vel" || key == "velo" || key == "velocities"):
			header = append(header, "vx", "vy", "vz")
		case width == 1 && parts[1] == "S" && key == "species":
			header = append(header, "")
		case width == 1:
			header = append(header, name)
		default:
			for i := range width {
				header = append(header, fmt.Sprintf("%.100s[%d]", name, i))
			}
		}
	}
	if !slices.Contains(header, position[0]) {
		return nil, fmt.Errorf("the Properties %.60q have no pos:R:3", properties)
	}
	return header, nil
}

// cutFilled cuts the next line that is not blank.
func (l *lines) cutFilled() (line string, ok bool) {
	for {
		if line, ok = l.cut(); !ok || strings.TrimSpace(line) != "" {
			return line, ok
		}
	}
}

func (x *xyzRows) next() ([]string, error) {
	if x.left == 0 {
		return nil, io.EOF
	}
	x.left--
	line, _ := x.cutFilled()
	if x.cells = words(x.cells, line); x.keep > 0 {
		return x.cells[:min(len(x.cells), x.keep)], nil
	}
	return x.cells, nil
}
