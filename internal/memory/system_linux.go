package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// capacity returns the bytes that the process may hold in all.
func capacity() float64 { return capacityIn(os.DirFS("/")) }

func capacityIn(root fs.FS) float64 {
	const kB = 1024
	system, own := read(root, "proc/meminfo"), read(root, "proc/self/status")
	swap := kB * number(system, "SwapFree:", 0)
	limit := kB*(number(system, "MemAvailable:", math.Inf(1))+number(own, "RssAnon:", 0)+number(own, "VmSwap:", 0)) + swap
	// A container or a scheduler's job may limit the process's control group, or any group above it.
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		var mount, file string
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(parts) < 3 || !path.IsAbs(parts[2]):
			continue
		case parts[1] == "":
			mount, file = "sys/fs/cgroup", "memory.max"
		case strings.Contains(parts[1], "memory"):
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		default:
			continue
		}
		for group, last := parts[2], ""; group != last; group, last = path.Dir(group), group {
			limit = min(limit, number(read(root, path.Join(mount, group, file)), "", math.Inf(1))+swap)
		}
	}
	return limit
}

// addressSpace returns the bytes that the process may still map, under ulimit -v and ulimit -d.
func addressSpace() float64 {
	const arena = 128 << 20 // Go maps a little more than it is asked for.
	left := math.Inf(1)
	for resource, key := range map[int]string{unix.RLIMIT_AS: "VmSize:", unix.RLIMIT_DATA: "VmData:"} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
			left = min(left, float64(limit.Cur)-1024*number(read(os.DirFS("/"), "proc/self/status"), key, 0)-arena)
		}
	}
	return left
}

// read returns no text for a file that this system lacks.
func read(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, name)
	return string(text)
}

// number returns the number that follows key in text.
func number(text, key string, otherwise float64) float64 {
	_, rest, _ := strings.Cut(text, key)
	for word := range strings.FieldsSeq(rest) {
		if n, err := strconv.ParseUint(word, 10, 64); err == nil {
			return float64(n)
		}
		break
	}
	return otherwise
}
