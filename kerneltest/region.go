package kerneltest

import (
	"math/bits"
	"os"
	"sync"
)

// stock keeps guarded memory for later cases. Mapping pages is slow, and a slice that outlived its case would point into
// whatever took their place, so none is ever unmapped.
type stock struct {
	sync.Mutex
	free [bits.UintSize][][]byte // By the logarithm of their size.
}

var regions stock

// take returns a region of at least that many bytes.
func (s *stock) take(size int) ([]byte, error) {
	s.Lock()
	defer s.Unlock()
	class := bits.Len(uint(max(size, os.Getpagesize()) - 1))
	last := len(s.free[class]) - 1
	if last < 0 {
		return newRegion(1 << class)
	}
	region := s.free[class][last]
	s.free[class] = s.free[class][:last]
	return region, nil
}

func (s *stock) put(region []byte) {
	s.Lock()
	defer s.Unlock()
	class := bits.Len(uint(len(region) - 1))
	s.free[class] = append(s.free[class], region)
}
