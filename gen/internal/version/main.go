// Version writes shoalimpl.Version, by which generated code notices that shoal would now compile it differently.
//
// The version is a digest of the compiler's source and of the library code that kernels inline. A digest of what the
// compiler makes of sample kernels would change less often, but it would miss a fix to a construct that the samples lack.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/shoal/shoal/gen/internal/source"
)

const versionFile = source.Header + `

package shoalimpl

// Version identifies the compiler, the library code that kernels inline, and the [ABI].
const Version = %q
`

func main() {
	version, err := compute(".", nil)
	if err == nil {
		err = os.WriteFile("version_gen.go", fmt.Appendf(nil, versionFile, version), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}
