// Shoal runs, draws and sweeps the bundled models. Run "shoal help" for its commands.
package main

import "github.com/shoal/shoal/cli"

func main() {
	cli.Main(
	// The models, in the order in which help lists them.
	)
}
