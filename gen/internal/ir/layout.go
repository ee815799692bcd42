package ir

import (
	"fmt"
	"slices"
)

// Use says how a kernel uses a slice.
type Use uint8

// The uses.
const (
	Table Use = iota
	Read
	Write
)

// View is one number in each element of a slice.
type View struct {
	Use Use
	Mem Mem
}

// Layout numbers what a kernel reads and writes. All back ends of the kernel share one.
type Layout struct {
	Words []Mem
	Views []View
	Sites []*Site
	// Trusted lists, for each view, the sites whose candidates index it unchecked.
	Trusted map[View][]int
}

// NewLayout collects what f refers to.
func NewLayout(f *Func) *Layout {
	l := &Layout{Trusted: map[View][]int{}}
	Walk(f.Body, func(v *Value) {
		switch v.Op {
		case Word:
			l.Words = appendNew(l.Words, v.Mem)
		case Query:
			l.Sites = append(l.Sites, v.Site)
		case LoadRow, LoadAhead, StoreRow, Fetch, Lookup:
			l.Views = appendNew(l.Views, viewOf(v))
			if index := v.Args[0]; v.Op == Fetch && index.Op == Hit {
				l.Trusted[viewOf(v)] = appendNew(l.Trusted[viewOf(v)], l.Site(index.Args[0].Region.Args[0]))
			}
		}
	})
	return l
}

func appendNew[T comparable](list []T, x T) []T {
	if slices.Contains(list, x) {
		return list
	}
	return append(list, x)
}

func viewOf(v *Value) View {
	view := View{Mem: v.Mem}
	view.Mem.High = false
	switch v.Op {
	case LoadRow:
		view.Use = Read
	case StoreRow:
		view.Use = Write
	}
	return view
}

// Word returns the number of a Word's word.
func (l *Layout) Word(v *Value) int { return slices.Index(l.Words, v.Mem) }

// View returns the number of the view that a load or store goes through.
func (l *Layout) View(v *Value) int { return slices.Index(l.Views, viewOf(v)) }

// Site returns the number of a Query's or an Ask's site.
func (l *Layout) Site(v *Value) int { return slices.Index(l.Sites, v.Site) }

// Slices lists the slices that the views belong to, each once.
func (l *Layout) Slices() (views []View) {
	for _, view := range l.Views {
		if !slices.ContainsFunc(views, func(v View) bool { return v.Mem.Path == view.Mem.Path }) {
			views = append(views, view)
		}
	}
	return views
}

// Base names the parameter of a column function that holds the slice of a load or store.
func (l *Layout) Base(v *Value) string {
	return fmt.Sprint("p", slices.IndexFunc(l.Slices(), func(view View) bool { return view.Mem.Path == v.Mem.Path }))
}

// Params returns the parameters that all versions of a column function take: the rows to do, each slice's address with
// a table's length, and the words.
func (l *Layout) Params() string {
	params := "row, end int"
	for i, view := range l.Slices() {
		if params += fmt.Sprintf(", p%d unsafe.Pointer", i); view.Use == Table {
			params += fmt.Sprintf(", p%dn int", i)
		}
	}
	for i := range l.Words {
		params += fmt.Sprintf(", w%d uint32", i)
	}
	return params
}
