//go:build unix

package kerneltest

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// region is usable memory between two pages that fault when touched.
type region struct{ usable, mapping []byte }

func newRegion(size int) (*region, error) {
	page := os.Getpagesize()
	size = (size + page - 1) / page * page
	mapping, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	r := &region{usable: mapping[page : page+size], mapping: mapping}
	if err := unix.Mprotect(r.usable, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return nil, errors.Join(err, r.free())
	}
	return r, nil
}

func (r *region) free() error { return unix.Munmap(r.mapping) }
