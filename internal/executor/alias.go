package executor

import (
	"unsafe"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/memory"
)

// All agents act as if at once, so a rule whose table is a column that it writes must read the values that the column
// had when the step began. A compiled rule reads a copy of such a table. A plain one, whose reads are not known,
// writes to a copy of the columns instead.

// isolate points each table that shares memory with a written column at a copy.
func (c *compiled) isolate() {
	for i := range c.views {
		v := &c.views[i]
		if v.Use != shoalimpl.Table || v.table.Len == 0 {
			continue
		}
		table := unsafe.Slice((*byte)(v.table.Base), (v.table.Len-1)*v.table.Stride+int(v.size))
		for k := range c.views {
			w := &c.views[k]
			if w.Use == shoalimpl.Write && w.column >= 0 && shoalimpl.Overlap(table, c.job.column(w.column, w.size)) {
				if c.job.copies == nil {
					c.job.copies = make([][]uint64, len(c.views))
				}
				v.table.Base = c.job.copyRoom(i, len(table))
				copy(unsafe.Slice((*byte)(v.table.Base), len(table)), table)
				break
			}
		}
	}
}

func (*compiled) finish() {}

// isolate chooses where a plain rule's results go.
func (p *plain[A]) isolate() {
	j := p.job
	if p.results = append(p.results[:0], j.columns...); !j.diverted {
		return
	}
	if j.copies == nil {
		j.copies = make([][]uint64, len(p.leaves))
	}
	for i, leaf := range p.leaves {
		p.results[i] = j.copyRoom(i, len(j.column(i, leaf.Type.Size())))
	}
}

// finish brings diverted results to the columns.
func (p *plain[A]) finish() {
	for i := 0; p.job.diverted && i < len(p.leaves); i++ {
		column := p.job.column(i, p.leaves[i].Type.Size())
		copy(column, unsafe.Slice((*byte)(p.results[i]), len(column)))
	}
}

// column returns the memory of a column whose values have that size.
func (j *job) column(leaf int, size uintptr) []byte {
	return unsafe.Slice((*byte)(j.columns[leaf]), len(j.scope.IDs)*int(size))
}

// copyRoom returns that many bytes for the i-th copy.
func (j *job) copyRoom(i, bytes int) unsafe.Pointer {
	j.copies[i] = memory.Resize(j.copies[i], bytes/8+1)
	return unsafe.Pointer(&j.copies[i][0])
}
