package model

import (
	"reflect"

	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/store"
)

// Agents returns the number of agents in all populations.
func (r *Run) Agents() (n int) {
	for _, p := range r.Populations() {
		n += p.Store.Len()
	}
	return n
}

// Tables returns a view of each population, which is valid until the next tick.
func (r *Run) Tables() []table.Population {
	var all []table.Population
	for _, p := range r.Populations() {
		stored := store.TableOf(p.Store)
		view := table.Population{Name: p.Name, IDs: stored.IDs()}
		columns := stored.Pointers()
		for i, leaf := range stored.Leaves() {
			view.Fields = append(view.Fields, leaf.Name)
			view.Columns = append(view.Columns, reflect.SliceAt(leaf.Type, columns[i], p.Store.Len()))
		}
		view.Fields = table.FieldNames(view.Fields)
		all = append(all, view)
	}
	return all
}
