package record_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/shoal/shoal/cli/internal/record"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir) //nolint:errcheck // Only scratch.
	path := filepath.Join(dir, "record.csv")

	// A run that was killed in the middle of a row, after a checkpoint at tick 2.
	_ = os.WriteFile(path, []byte("tick,mean\n0,1.5\n1,2.5\n2,3.5\n3,4"), 0o666)

	metrics, _ := record.OpenMetrics(path, []string{"mean"}, 2, nil)
	_ = metrics.Add(2, []float64{3.5})
	_ = metrics.Add(3, []float64{math.NaN()})
	_ = metrics.Close()
	text, _ := os.ReadFile(path)
	fmt.Print(string(text))
	// Output:
	// tick,mean
	// 0,1.5
	// 1,2.5
	// 2,3.5
	// 3,
}
