//go:build unix

package kerneltest

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// newRegion returns whole pages, between two that fault when touched.
func newRegion(size int) ([]byte, error) {
	page := os.Getpagesize()
	mapping, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	region := mapping[page : page+size]
	if err := unix.Mprotect(region, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return nil, errors.Join(err, unix.Munmap(mapping))
	}
	return region, nil
}
