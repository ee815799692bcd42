package layer

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/step"
)

// ruleTable is a slice of numbers in a rule. If agents.Column gave it, the engine keeps it that column, though births
// move the column and agent steps work on a copy.
type ruleTable struct {
	name  string
	field reflect.Value
	at    unsafe.Pointer // What the field held at the last look.
	len   int

	of     *member // Nil unless it is a column.
	column int
}

// maxTableHops keeps the search to a rule and the structs that it shares, and out of large graphs.
const maxTableHops = 2

func findTables(path string, rule reach.Region) (tables []*ruleTable) {
	w := reach.Walker{
		Wanted: func(t reflect.Type) bool { return t.Kind() == reflect.Slice && t.Elem().Kind() <= reflect.Complex128 },
		Opaque: func(t reflect.Type) bool {
			return t.Kind() == reflect.Slice || t.Kind() == reflect.Map || reach.Is[step.Port](t) || reach.Is[step.State](t)
		},
		Passes: func(s reach.Spot) bool { return s.Path.Hops() > maxTableHops },
		Visit: func(s reach.Spot) (bool, error) {
			if !s.Path.InCopy() {
				tables = append(tables, &ruleTable{name: s.Path.String(), field: s.Value()})
			}
			return false, nil
		},
	}
	_ = w.Walk(rule, reach.Root(path)) // No visit fails.
	return tables
}

// recognise finds out whether a field that the model has set is a column.
func (t *ruleTable) recognise(r *registry) {
	if t.at == t.field.UnsafePointer() && t.len == t.field.Len() {
		return
	}
	t.at, t.len, t.of = t.field.UnsafePointer(), t.field.Len(), nil
	for _, m := range r.members {
		if column, ok := m.table.Lent(t.field); ok {
			t.of, t.column = m, column
			return
		}
	}
}

// follow points a table that is a column at the column's present values.
func (t *ruleTable) follow() {
	if t.of != nil {
		t.at, t.len = t.of.table.Lend(t.column), t.of.table.Len()
		if t.at != t.field.UnsafePointer() || t.len != t.field.Len() {
			*(*[]struct{})(t.field.Addr().UnsafePointer()) = unsafe.Slice((*struct{})(t.at), t.len) // All slices have one header.
		}
	}
}

// followColumns brings some tables up to date. All of the simulation's are recognised first, since a population
// remembers only the last slice that it gave for a column.
func (r *registry) followColumns(tables []*ruleTable) {
	for _, t := range tables {
		t.recognise(r)
	}
	for _, t := range tables {
		if t.of != nil && !t.of.table.IsCurrent(t.column, t.field) {
			r.recogniseColumns()
		}
		t.follow()
	}
}

func (r *registry) recogniseColumns() {
	for _, t := range r.tables {
		t.recognise(r)
	}
}

// columnTables is the state that says which tables are columns.
type columnTables registry

type savedColumnTable struct{ Table, Population, Column string }

func (r *columnTables) SaveState(w io.Writer) error {
	saved := []savedColumnTable{}
	for _, t := range r.tables {
		if t.of != nil {
			saved = append(saved, savedColumnTable{t.name, t.of.Name, t.of.table.Leaves()[t.column].Name})
		}
	}
	text, _ := json.Marshal(saved) // It takes any strings.
	return codec.WriteSlice(w, text)
}

func (r *columnTables) LoadState(from io.Reader) error {
	text, err := codec.ReadSlice[byte](from, math.MaxInt)
	if err != nil {
		return err
	}
	var all []savedColumnTable
	if err := json.Unmarshal(text, &all); err != nil {
		return fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
	}
	saved, members := map[string]savedColumnTable{}, map[string]*member{}
	for _, s := range all {
		saved[s.Table] = s
	}
	for _, m := range r.members {
		members[m.Name] = m
	}
	for _, t := range r.tables {
		t.at, t.len, t.of = t.field.UnsafePointer(), t.field.Len(), nil
		if s, ok := saved[t.name]; ok && members[s.Population] != nil {
			leaves := members[s.Population].table.Leaves()
			t.column = slices.IndexFunc(leaves, func(l layout.Leaf) bool { return l.Name == s.Column && l.Type == t.field.Type().Elem() })
			if t.column < 0 {
				return fmt.Errorf("%s cannot hold the column %.100s of %s", t.name, s.Column, s.Population)
			}
			t.of = members[s.Population]
			t.follow()
		}
	}
	return nil
}
