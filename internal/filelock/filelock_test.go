//go:build (unix && !aix) || windows

package filelock_test

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/filelock"
)

func TestALockIsHeldUntilItsRelease(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	require.NoError(t, os.WriteFile(path, nil, 0o666)) // As a killed holder leaves it.
	for range 2 {
		release, err := filelock.Acquire(path)
		require.NoError(t, err)
		_, err = filelock.Acquire(path)
		require.ErrorIs(t, err, filelock.ErrHeld)
		release()
		assert.NoFileExists(t, path)
	}
}

func TestRacersNeverHoldALockTogether(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	var holders, turns atomic.Int32
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() {
			for range 500 {
				if release, err := filelock.Acquire(path); err == nil {
					assert.EqualValues(t, 1, holders.Add(1))
					assert.FileExists(t, path)
					turns.Add(1)
					holders.Add(-1)
					release()
				}
			}
		})
	}
	racers.Wait()
	assert.Positive(t, turns.Load())
}
