// Shoalgen compiles the functions marked //shoal:kernel in a package to AVX2, AVX-512 and portable Go.
//
// Add it to a module with
//
//	go get -tool github.com/shoal/shoal/cmd/shoalgen
//
// and put this line in one of the package's files:
//
//	//go:generate go tool shoalgen
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/shoal/shoal/gen"
)

func main() {
	var o gen.Options
	flag.BoolVar(&o.NoSource, "nosource", false, "do not embed the kernels' source; the program then looks for it on disk, to notice that it has changed")
	explain := flag.Bool("explain", false, "print each kernel's operations, spills and gathers")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: shoalgen [flags] [folder]...\n\nCompiles the //shoal:kernel functions of each package, or of the current one.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if *explain {
		o.Explain = os.Stdout
	}
	dirs := flag.Args()
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if err := gen.Generate(dir, o); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}
