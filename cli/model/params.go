package model

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/internal/scalar"
	"github.com/shoal/shoal/cli/internal/spelling"
)

// Field describes a parameter or a metric.
type Field struct {
	Name string // The Go field's name in snake case, unless a tag `name` gives another.
	Help string // From the tag `help`.
	tag  reflect.StructTag
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// fieldsOf describes a struct of exported numbers and bools, and of strings if they are allowed.
func fieldsOf(t reflect.Type, allowStrings bool) ([]Field, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is not a struct", t)
	}
	var fields []Field
	for f := range t.Fields() {
		kind := f.Type.Kind()
		if plain := kind <= reflect.Float64 || kind == reflect.String && allowStrings; !plain || !f.IsExported() {
			return nil, fmt.Errorf("%s.%s must be an exported number or bool", t, f.Name)
		}
		name := cmp.Or(f.Tag.Get("name"), strings.ToLower(wordStart.ReplaceAllString(f.Name, "${1}_$2")))
		fields = append(fields, Field{name, f.Tag.Get("help"), f.Tag})
	}
	return fields, nil
}

// Names returns the fields' names.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// bounds are the tags that limit a number.
var bounds = []struct {
	tag, phrase string
	holds       func(v, bound float64) bool
}{
	{"above", "above", func(v, bound float64) bool { return v > bound }},
	{"min", "at least", func(v, bound float64) bool { return v >= bound }},
	{"max", "at most", func(v, bound float64) bool { return v <= bound }},
}

// Range says in words which values a parameter takes, or returns "" if its type says it all.
func (f Field) Range() string {
	var phrases []string
	for _, b := range bounds {
		if bound, ok := f.tag.Lookup(b.tag); ok {
			phrases = append(phrases, b.phrase+" "+bound)
		}
	}
	if choices, ok := f.tag.Lookup("oneof"); ok {
		phrases = append(phrases, strings.Join(strings.Fields(choices), " or "))
	}
	return strings.Join(phrases, " and ")
}

func (f Field) check(v reflect.Value) error {
	if err := f.checkBoxTag(); err != nil {
		return err
	}
	text := string(scalar.Append(nil, v))
	if v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)) {
		return fmt.Errorf("parameter %s is %s, and must be finite", f.Name, text)
	}
	choices, limited := f.tag.Lookup("oneof")
	valid := !limited || slices.Contains(strings.Fields(choices), text)
	for _, b := range bounds {
		if tag, ok := f.tag.Lookup(b.tag); ok {
			// The shortest text is compared, so that a float32 0.1 is within a bound of 0.1.
			value, _ := strconv.ParseFloat(text, 64)
			bound, err := strconv.ParseFloat(tag, 64)
			if err != nil {
				return fmt.Errorf("parameter %s has a bad tag %s: %w", f.Name, b.tag, err)
			}
			valid = valid && b.holds(value, bound)
		}
	}
	if !valid {
		return fmt.Errorf("parameter %s is %.40s, and must be %s", f.Name, text, f.Range())
	}
	return nil
}

// Check holds a struct of parameters to its tags `min`, `max`, `above` and `oneof`, and refuses floats that are not
// finite. [Model.New] does so itself; a model calls Check to guard its Go callers too.
func Check[P any](params P) error {
	fields, err := fieldsOf(reflect.TypeFor[P](), true)
	if err != nil {
		return err
	}
	return Params{fields: fields, values: reflect.ValueOf(params)}.Check()
}

// Params is a value for each parameter of a model. It does not change: With returns a copy.
type Params struct {
	fields []Field
	values reflect.Value
	chosen []string // The names of those that the user asked for; nil if that is not known.
}

// Fields describes the parameters, in order of declaration.
func (p Params) Fields() []Field { return p.fields }

// Text returns parameter i in a form that With reads back exactly.
func (p Params) Text(i int) string { return string(scalar.Append(nil, p.values.Field(i))) }

// Index finds a parameter by its name, in any letter case.
func (p Params) Index(name string) (int, error) {
	return spelling.Find("parameter", name, Names(p.fields))
}

// With returns the parameters with one of them set from text, which must suit its type.
func (p Params) With(name, text string) (Params, error) {
	i, err := p.Index(name)
	if err != nil {
		return p, err
	}
	values := reflect.New(p.values.Type()).Elem()
	values.Set(p.values)
	if err := scalar.Parse(values.Field(i), text); err != nil {
		return p, fmt.Errorf("parameter %s: %w", p.fields[i].Name, err)
	}
	p.values = values
	return p, nil
}

// Chosen returns the parameters with those marked as the user's choice, even where they have their default values.
// [Model.New] refuses a table that overrides a parameter which is so marked, or which differs from its default.
func (p Params) Chosen(names ...string) Params {
	p.chosen = append([]string{}, p.chosen...)
	for _, name := range names {
		if i, err := p.Index(name); err == nil {
			p.chosen = append(p.chosen, p.fields[i].Name)
		}
	}
	return p
}

// Unchosen returns the parameters with no record of the user's choice, as a checkpoint holds them.
func (p Params) Unchosen() Params {
	p.chosen = nil
	return p
}

// Map returns every parameter's text by its name.
func (p Params) Map() map[string]string {
	all := make(map[string]string, len(p.fields))
	for i, f := range p.fields {
		all[f.Name] = p.Text(i)
	}
	return all
}

// Check holds each value to its tags.
func (p Params) Check() error {
	for i, f := range p.fields {
		if err := f.check(p.values.Field(i)); err != nil {
			return err
		}
	}
	return nil
}
