package table

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// binding ties a column to a field of the agent being read.
type binding struct {
	column     int
	field      reflect.Value
	axis       int // Of the position, or none.
	isMomentum bool
	mayHoldID  bool
}

// interval holds some numbers. The zero value holds none.
type interval struct {
	least, most float64
	filled      bool
}

func (i *interval) include(x float64) {
	if x < i.least || !i.filled {
		i.least = x
	}
	if x > i.most || !i.filled {
		i.most = x
	}
	i.filled = true
}

// rowParser sets an agent's fields from one row after another.
type rowParser struct {
	*match
	bindings []binding
	decimal  decimalMarks
	flat     []int // The columns of an XYZ position along axes that the agent lacks, while they have held only zeros.

	// The two numbers that give a velocity, as values that parse can set.
	mass, momentum reflect.Value
}

func newRowParser(m *match, fields []reflect.Value) *rowParser {
	p := &rowParser{match: m, decimal: decimalMarks{commaUsual: m.commaUsual}}
	p.mass, p.momentum = reflect.ValueOf(new(float64)).Elem(), reflect.ValueOf(new(float64)).Elem()
	speed := m.indices(velocity(m.fields))
	for i, column := range m.sources {
		if column == none {
			continue
		}
		b := binding{column: column, field: fields[i], axis: slices.Index(m.position[:], i)}
		b.isMomentum = m.columns[column].role == momentum && slices.Contains(speed[:], i)
		b.mayHoldID = b.axis == none && (b.field.CanInt() || b.field.CanUint())
		p.bindings = append(p.bindings, b)
	}
	if m.frame != nil {
		for _, i := range m.frame.vectors {
			if c := m.columns[i]; c.role == coordinate && !c.ignored && m.position[c.axis] == none {
				p.flat = append(p.flat, i)
			}
		}
	}
	slices.SortFunc(p.bindings, func(a, b binding) int { return a.column - b.column }) // So that a row's first fault is the one told.
	return p
}

// set sets the fields from a row, shows ids each number that could be one, and widens the extent to hold the position.
func (p *rowParser) set(cells []string, ids *idRange, extent *[3]interval) error {
	if p.masses != none {
		if err := p.parse(p.mass, cells, p.masses); err != nil {
			return p.errorIn(p.masses, err)
		}
		if mass := p.mass.Float(); !(mass > 0) || math.IsInf(mass, 0) {
			return p.errorIn(p.masses, fmt.Errorf("the mass is %v, and must be finite and above 0 to give a velocity", mass))
		}
	}
	if p.flat != nil {
		p.checkFlat(cells)
	}
	for i := range p.bindings {
		b := &p.bindings[i]
		var err error
		switch {
		case b.isMomentum:
			err = p.parseVelocity(b.field, cells, b.column)
		case p.decimal.isPoint() && scalar.Parse(b.field, cell(cells, b.column)) == nil:
			// Nearly every cell. One that is empty or has a comma cannot parse, and is looked into next.
		default:
			err = p.parse(b.field, cells, b.column)
		}
		if err != nil {
			return p.errorIn(b.column, err)
		}
		if b.mayHoldID {
			ids.mention(wholeNumber(b.field))
		} else if b.axis != none {
			at := scalar.Float(b.field)
			if !(math.Abs(at) <= math.MaxFloat64) {
				return p.errorIn(b.column, fmt.Errorf("the position is %v, and must be finite", at))
			}
			extent[b.axis].include(at)
		}
	}
	return nil
}

// checkFlat makes a note of the first row that lies off the agents' plane.
func (p *rowParser) checkFlat(cells []string) {
	for _, column := range p.flat {
		if text := cell(cells, column); text != "0" && text != "" && !isZero(text) {
			axis := axes[p.columns[column].axis]
			p.flat = nil
			p.notes = append(p.notes, fmt.Sprintf("ignoring the positions along %s, which are not all 0, since the agents have no field %[1]s", axis))
			return
		}
	}
}

func (p *rowParser) parseVelocity(field reflect.Value, cells []string, column int) error {
	if err := p.parse(p.momentum, cells, column); err != nil {
		return err
	}
	speed := p.momentum.Float() / p.mass.Float()
	if field.CanFloat() && !field.OverflowFloat(speed) {
		field.SetFloat(speed)
		return nil
	}
	return scalar.Parse(field, string(scalar.AppendFloat(nil, speed, 64))) // Exact, or the reason why not.
}

func (p *rowParser) parse(field reflect.Value, cells []string, column int) error {
	text := cell(cells, column)
	if text == "" {
		return errors.New("the value is missing")
	}
	number, doubtful, err := p.decimal.plain(text)
	if err != nil {
		return err
	}
	if doubtful && p.decimal.doubt == nil {
		p.decimal.doubt = p.errorIn(column, fmt.Errorf(
			"the mark in %.40q may be for decimals or thousands: save the file with commas between cells, and no thousands separators", text))
	}
	return scalar.Parse(field, withoutFortranExponent(number))
}
