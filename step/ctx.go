//shoal:shared

package step

import "github.com/shoal/shoal/internal/turn"

// Ctx is what a rule sees of the run and of its own agent. Its zero value is valid outside a run.
type Ctx struct {
	turn turn.Turn // The only field, so that the executor can take one for the other.
}

// Seed returns the run's seed.
func (c *Ctx) Seed() uint64 { return c.turn.Seed }

// Tick returns the number of ticks completed.
func (c *Ctx) Tick() uint64 { return c.turn.Tick }

// ID returns the agent's id, which is unique in its population.
func (c *Ctx) ID() uint64 { return c.turn.Agent.ID }

// Sender returns a number for the agent that is unique across the simulation's populations.
func (c *Ctx) Sender() uint64 { return c.turn.Population | c.turn.Agent.ID }

// Die removes the agent at the end of the step. The rule runs on.
func (c *Ctx) Die() { c.turn.Agent.Dead = true }

// Uint32 draws 32 random bits.
func (c *Ctx) Uint32() uint32 { return c.turn.Agent.Stream.Uint32() }

// Uint64 draws 64 random bits.
func (c *Ctx) Uint64() uint64 { return c.turn.Agent.Stream.Uint64() }

// Float32 draws a uniform number in [0, 1).
func (c *Ctx) Float32() float32 { return c.turn.Agent.Stream.Float32() }

// Float64 draws a uniform number in [0, 1).
func (c *Ctx) Float64() float64 { return c.turn.Agent.Stream.Float64() }

// Normal draws from the standard normal distribution.
func (c *Ctx) Normal() float32 { return c.turn.Agent.Stream.Normal() }

// Exponential draws from the exponential distribution of mean 1.
func (c *Ctx) Exponential() float32 { return c.turn.Agent.Stream.Exponential() }

// Int32N draws an integer in [0, n), without bias. The step fails unless n is positive.
func (c *Ctx) Int32N(n int32) int32 { return c.turn.Agent.Stream.Int32N(n) }

// IntN is [Ctx.Int32N].
func (c *Ctx) IntN(n int32) int32 { return c.Int32N(n) }

// Bernoulli returns true with probability p. The step fails unless p is in [0, 1].
func (c *Ctx) Bernoulli(p float64) bool { return c.turn.Agent.Stream.Bernoulli(p) }

// Choice draws an index, with a probability in proportion to its weight. The step fails if a weight is negative, or unless
// their sum is positive and finite.
func (c *Ctx) Choice(weights []float64) int { return c.turn.Agent.Stream.Choice(weights) }

// Choice32 is [Ctx.Choice] for float32 weights.
func (c *Ctx) Choice32(weights []float32) int { return c.turn.Agent.Stream.Choice32(weights) }

// Binomial draws the number of successes in n trials of probability p. The step fails unless n is in [0, 10¹⁵] and p in [0, 1].
func (c *Ctx) Binomial(n int, p float64) int { return c.turn.Agent.Stream.Binomial(n, p) }

// Poisson draws from the Poisson distribution. The step fails unless the mean is in [0, 10¹⁵].
func (c *Ctx) Poisson(mean float64) int { return c.turn.Agent.Stream.Poisson(mean) }

// Gamma draws from the gamma distribution of mean shape·scale. The step fails unless both are finite and not negative.
func (c *Ctx) Gamma(shape, scale float64) float64 { return c.turn.Agent.Stream.Gamma(shape, scale) }

// Beta draws from the beta distribution of mean a/(a + b). The step fails unless both are finite and positive.
func (c *Ctx) Beta(a, b float64) float64 { return c.turn.Agent.Stream.Beta(a, b) }

// LogNormal draws a number whose logarithm is normal, with mean mu and standard deviation sigma. The step fails unless both
// are finite and sigma is not negative.
func (c *Ctx) LogNormal(mu, sigma float64) float64 { return c.turn.Agent.Stream.LogNormal(mu, sigma) }

// Column holds one value for each row of the running step. Ports collect what agents write in columns, so that the result
// cannot depend on the order in which workers or tiles ran.
//
// A compiled rule takes each value to start at zero, and stores it for every agent, written or not. A port must
// therefore clear, in Begin, any column whose unwritten values it or its rule will read.
type Column[T any] []T

// At returns the running agent's value.
func (col Column[T]) At(c *Ctx) *T {
	if uint(c.turn.Agent.Row) >= uint(len(col)) {
		panic("the port is not this step's: it is in another rule, or was set after the step was made")
	}
	return &col[c.turn.Agent.Row]
}
