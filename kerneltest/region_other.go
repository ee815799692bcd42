//go:build !unix

package kerneltest

// newRegion returns plain memory. Each end of it is the open side of a slice in some case, where stray writes are caught.
func newRegion(size int) ([]byte, error) {
	return make([]byte, size+2*margin)[margin : margin+size], nil
}
