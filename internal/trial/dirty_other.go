//go:build !amd64 || purego

package trial

func fillAVX512Registers() {}
