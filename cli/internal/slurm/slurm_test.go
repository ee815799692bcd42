package slurm

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRanges(t *testing.T) {
	assert.Equal(t, "0-3,7,9-10", ranges([]int{0, 1, 2, 3, 7, 9, 10}))
}

func ExampleCheckOptions() {
	fmt.Println(CheckOptions([]string{"--qos=long", "--exclusive"}))
	fmt.Println(CheckOptions([]string{"-p debug"}))
	// Output:
	// <nil>
	// sbatch option "-p debug" is not of the form --name or --name=value
}
