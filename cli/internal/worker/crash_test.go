package worker

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCrashReportsAreReadHoweverTheyArrive(t *testing.T) {
	const own, stacks = "the model's own line: out of memory\n", "\ngoroutine 1 [running]:\nmain.main()"
	for report, want := range map[string]struct{ headline, shortage string }{
		"":                              {},
		"panic: index out of range\r\n": {headline: "panic: index out of range"},
		"runtime: goroutine stack exceeds 1000000000-byte limit\nfatal error: stack overflow\n": {headline: "fatal error: stack overflow"},
		"fatal error: runtime: out of memory\n":                                                 {shortage: "out of memory"},
		"runtime: out of memory: cannot allocate 4194304-byte block\n":                          {shortage: "out of memory"},
		"runtime: VirtualAlloc of 8192 bytes failed with errno=1455\n":                          {shortage: "out of memory"},
		"runtime/cgo: pthread_create failed: Resource temporarily unavailable\n":                {shortage: "out of memory or threads"},
	} {
		var shown strings.Builder
		f := &crashFilter{to: &shown}
		_, err := io.Copy(f, iotest.OneByteReader(strings.NewReader(own+report+stacks)))
		require.NoError(t, err)
		f.flush()
		assert.Equal(t, want.shortage, f.shortage, report)
		if want.shortage != "" {
			assert.Equal(t, own, shown.String())
		} else {
			assert.Equal(t, want.headline, f.headline)
			assert.Equal(t, own+report+stacks, shown.String())
		}
	}
}
