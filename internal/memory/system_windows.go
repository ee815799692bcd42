package memory

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

func capacity() float64 { return math.Inf(1) }

// addressSpace returns the bytes that the process may still commit. Windows counts pages when Go maps them.
func addressSpace() float64 {
	var status struct { // MEMORYSTATUSEX
		length, _    uint32
		_            [3]uint64
		freePageFile uint64
		_            [3]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return math.Inf(1)
	}
	return float64(status.freePageFile)
}
