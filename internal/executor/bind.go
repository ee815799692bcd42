package executor

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/slot"
	"github.com/shoal/shoal/internal/tiling"
)

// compiled runs a [shoalimpl.Kernel]. It holds what all workers share: the kernel's paths, and where they lead in this step.
type compiled struct {
	kernel *shoalimpl.Kernel
	job    *job

	wordPaths []path
	words     []uint32
	views     []boundView
	sites     []boundSite
	orderBy   []int        // Indexes of the agent's leaves.
	locator   *job         // Or else what works out where the agents search.
	at        [3][]float32 // Where they search.

	isa     asm.ISA
	order   tiling.Order
	workers []*driver
}

type boundView struct {
	shoalimpl.Access
	slice  path
	column int     // For a view of the agents, the leaf's index; else -1.
	offset uintptr // The leaf's, in an element of the slice.
	size   uintptr
	mover  layout.Mover

	layout.Strided
	table shoalimpl.View
}

func (v *boundView) isWritten() bool {
	return v.Use == shoalimpl.Write || v.Use == shoalimpl.WriteDead || v.Use == shoalimpl.WritePosition
}

type boundSite struct {
	path
	search tiling.Search
}

func bind(k *shoalimpl.Kernel, rule reflect.Value, leaves []layout.Leaf, j *job) (*compiled, error) {
	if k.Stale != nil {
		return nil, k.Stale
	}
	c := &compiled{kernel: k, job: j, words: make([]uint32, len(k.Words))}
	roots := map[string]reflect.Value{"r": rule, "c": reflect.ValueOf(ctxOf(&j.shared))}
	for _, w := range k.Words {
		p, err := resolve(w.Path, roots)
		if err != nil || p.Type.Kind() != w.Kind {
			return nil, errMismatch(w.Path)
		}
		c.wordPaths = append(c.wordPaths, p)
	}
	for _, v := range k.Views {
		b, err := bindView(v, roots, k.Agent, leaves)
		if err != nil {
			return nil, err
		}
		c.views = append(c.views, b)
	}
	for _, s := range k.Sites {
		p, err := resolve(s.Path, roots)
		if err != nil || !reflect.PointerTo(p.Type).Implements(reflect.TypeFor[tiling.Search]()) {
			return nil, errMismatch(s.Path)
		}
		c.sites = append(c.sites, boundSite{path: p})
	}
	for _, name := range k.OrderBy {
		i, err := findLeaf(k.Agent, leaves, name, reflect.Float32)
		if err != nil {
			return nil, err
		}
		c.orderBy = append(c.orderBy, i)
	}
	if k.Locator == nil {
		return c, nil
	}
	var err error
	c.locator = &job{parallel: true}
	c.locator.runner, err = bind(k.Locator, rule, leaves, c.locator)
	return c, err
}

func bindView(v shoalimpl.Access, roots map[string]reflect.Value, agent reflect.Type, leaves []layout.Leaf) (b boundView, err error) {
	b = boundView{Access: v, column: -1}
	switch {
	case v.Use == shoalimpl.ReadID:
		b.size = 8
	case v.Use == shoalimpl.WriteDead:
		b.size = 1
	case v.Use == shoalimpl.WritePosition:
		b.size = 4
	case v.Path == "":
		if b.column, err = findLeaf(agent, leaves, v.Leaf, v.Kind); err != nil {
			return b, err
		}
		b.size = leaves[b.column].Type.Size()
	default:
		if b.slice, err = resolve(v.Path, roots); err != nil {
			return b, err
		}
		if kind := b.slice.Type.Kind(); kind != reflect.Slice && (kind != reflect.Array || v.Use != shoalimpl.Table) {
			return b, errMismatch(v.Path)
		}
		elem := b.slice.Type.Elem()
		offset, size, ok := slot.Number(elem, v.Leaf, v.Kind)
		if !ok {
			return b, errMismatch(v.Path)
		}
		b.offset, b.size, b.Stride = offset, size, elem.Size()
	}
	if v.Path == "" {
		b.Stride = b.size
	}
	b.mover = layout.MoverOf(b.size)
	return b, nil
}

func findLeaf(agent reflect.Type, leaves []layout.Leaf, name string, kind reflect.Kind) (int, error) {
	offset, _, ok := slot.Number(agent, name, kind)
	i := slices.IndexFunc(leaves, func(l layout.Leaf) bool { return l.Offset == offset })
	if !ok || i < 0 {
		return i, errMismatch("a." + name)
	}
	return i, nil
}

func (c *compiled) prepare(workers int) error {
	c.isa = asm.Active()
	if err := c.readWords(); err != nil {
		return err
	}
	for i := range c.sites {
		s := &c.sites[i]
		at, err := s.follow()
		if err != nil {
			return err
		}
		s.search, _ = reflect.TypeAssert[tiling.Search](reflect.NewAt(s.Type, at))
	}
	for i := range c.views {
		if err := c.locate(i); err != nil {
			return err
		}
	}
	c.orderReaders()
	for len(c.workers) < workers {
		c.workers = append(c.workers, newDriver(c))
	}
	return nil
}

// orderReaders puts the agents that search near each other side by side.
func (c *compiled) orderReaders() {
	j := c.job
	for axis, leaf := range c.orderBy {
		c.at[axis] = unsafe.Slice((*float32)(j.columns[leaf]), len(j.scope.IDs))
	}
	if c.locator != nil {
		// If it fails, so will the rule, which knows better how to say why.
		if c.at = ([3][]float32{}); c.locator.run(j.ctx, j.scope, j.columns) == nil {
			c.at = c.locator.positions
		}
	}
	if c.order = (tiling.Order{}); c.at[0] != nil {
		c.order = c.sites[0].search.Order(c.at[0], c.at[1], c.at[2], j.scope.Pool)
	}
}

func (c *compiled) readWords() error {
	for i := range c.wordPaths {
		p := &c.wordPaths[i]
		at, err := p.follow()
		if err != nil {
			return err
		}
		bits := widen(at, c.kernel.Words[i].Kind)
		if c.kernel.Words[i].Kind == reflect.Slice && bits > math.MaxInt32 {
			return fmt.Errorf("%s has %d elements, past the limit of %d for a compiled rule", c.kernel.Words[i].Path, bits, math.MaxInt32)
		}
		if c.kernel.Words[i].High {
			bits >>= 32
		}
		c.words[i] = uint32(bits)
	}
	return nil
}

// widen returns the bits of a number, extended by its sign, or the length of a slice.
func widen(at unsafe.Pointer, kind reflect.Kind) uint64 {
	switch kind {
	case reflect.Bool, reflect.Uint8:
		return uint64(*(*uint8)(at))
	case reflect.Int8:
		return uint64(*(*int8)(at))
	case reflect.Uint16:
		return uint64(*(*uint16)(at))
	case reflect.Int16:
		return uint64(*(*int16)(at))
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return uint64(*(*uint32)(at))
	case reflect.Int:
		return uint64(*(*int)(at))
	case reflect.Uint, reflect.Uintptr:
		return uint64(*(*uint)(at))
	case reflect.Slice:
		return uint64(len(*(*[]struct{})(at)))
	default:
		return *(*uint64)(at)
	}
}

// locate finds a view's memory for this step, and checks that the kernel cannot reach past it.
func (c *compiled) locate(i int) error {
	v, j := &c.views[i], c.job
	switch {
	case v.Use == shoalimpl.ReadID:
		v.Base = unsafe.Pointer(&j.scope.IDs[0])
	case v.Use == shoalimpl.WriteDead:
		j.expectDeaths()
		v.Base = unsafe.Pointer(&j.dead[0])
	case v.Use == shoalimpl.WritePosition:
		j.positions[v.Axis] = memory.Resize(j.positions[v.Axis], len(j.scope.IDs))
		v.Base = unsafe.Pointer(&j.positions[v.Axis][0])
	case v.column >= 0:
		v.Base = j.columns[v.column]
	default:
		at, err := v.slice.follow()
		if err != nil {
			return err
		}
		if v.slice.Type.Kind() == reflect.Array {
			return c.locateTable(v, at, v.slice.Type.Len())
		}
		slice := *(*[]struct{})(at)
		data := unsafe.Pointer(unsafe.SliceData(slice))
		if v.Use == shoalimpl.Table {
			return c.locateTable(v, data, len(slice))
		}
		if len(slice) < len(j.scope.IDs) {
			return fmt.Errorf("%s has %d rows for %d agents: its port must be a field of the rule", v.Path, len(slice), len(j.scope.IDs))
		}
		v.Base = unsafe.Add(data, v.offset)
		for k := range c.views[:i] {
			if other := &c.views[k]; other.Use == shoalimpl.Write && other.Base == v.Base {
				return errSamePort(other.Path, v.Path)
			}
		}
	}
	return nil
}

func (c *compiled) locateTable(v *boundView, data unsafe.Pointer, n int) error {
	for _, site := range v.Sites {
		if messages := c.sites[site].search.Len(); n < messages {
			return fmt.Errorf("%s has %d elements for %d messages", v.Path, n, messages)
		}
	}
	if bytes := uint64(n) * uint64(v.Stride); bytes > shoalimpl.MaxTableBytes {
		return fmt.Errorf("%s has %d bytes, past the limit of %d for a compiled rule's table", v.Path, bytes, shoalimpl.MaxTableBytes)
	}
	v.table = shoalimpl.View{Len: n, Stride: int(v.Stride)}
	if n > 0 {
		v.table.Base = unsafe.Add(data, v.offset)
	}
	return nil
}

func (c *compiled) block(worker, lo, hi int) error { return c.workers[worker].block(lo, hi) }
