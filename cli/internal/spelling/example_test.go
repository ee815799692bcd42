package spelling_test

import (
	"fmt"

	"github.com/shoal/shoal/cli/internal/spelling"
)

func ExampleFind() {
	known := []string{"side", "wolf_gain"}
	fmt.Println(spelling.Find("parameter", "WolfGain", known))
	fmt.Println(spelling.Find("parameter", "sdie", known))
	// Output:
	// 1 <nil>
	// -1 unknown parameter "sdie": did you mean "side"? Choose from side, wolf_gain
}
