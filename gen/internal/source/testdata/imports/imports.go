// Package imports loads all that fuzzed kernels, and the code generated for them, may import.
package imports

import (
	_ "embed"
	_ "fmt"
	_ "math/rand/v2"
	_ "slices"

	_ "github.com/shoal/shoal/messaging"
)
