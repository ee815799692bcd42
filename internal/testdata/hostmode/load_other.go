//go:build !amd64

package hostmode

func load(uint32) {}
