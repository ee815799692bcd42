//go:build !unix

package kerneltest

// region is plain memory. Each end of it is the open side of a slice in some case, where stray writes are caught.
type region struct{ usable []byte }

func newRegion(size int) (*region, error) {
	size = (size + margin - 1) / margin * margin // Keeps the far end aligned for any element type.
	return &region{usable: make([]byte, size+2*margin)[margin : margin+size]}, nil
}

func (r *region) free() error { return nil }
