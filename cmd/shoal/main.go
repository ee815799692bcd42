// Shoal runs, draws and sweeps the bundled models. Run "shoal help" for its commands.
package main

import (
	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/flocking"
	"github.com/shoal/shoal/models/life"
	"github.com/shoal/shoal/models/lj"
	"github.com/shoal/shoal/models/predators"
	"github.com/shoal/shoal/models/schelling"
	"github.com/shoal/shoal/models/sir"
	"github.com/shoal/shoal/models/wolfsheep"
)

var models = []*model.Model{
	circles.Model,
	boids.Model,
	lj.Model,
	sir.Model,
	predators.Model,
	life.Model,
	flocking.Model,
	schelling.Model,
	wolfsheep.Model,
}

func main() { cli.Main(models...) }
