package step

import (
	"errors"
	"fmt"
)

// Rule is one agent's behaviour. All that it touches beyond the agent is a field of the rule.
type Rule[A any] interface{ Step(a *A, c *Ctx) }

var (
	// ErrUnwired reports a port that is attached to nothing.
	ErrUnwired = errors.New("port is not wired")
	// ErrBothEnds reports a step that would read a list while it writes it.
	ErrBothEnds = errors.New("step holds both ends of a list")
	// ErrNotCompiled reports a rule that has no generated code and is required to.
	ErrNotCompiled = errors.New("rule is not compiled")
)

// AgentError is a failure in one agent's turn.
type AgentError struct {
	ID    uint64
	Cause error // For a panic, a *parallel.PanicError.
}

func (e *AgentError) Error() string { return fmt.Sprintf("agent %d: %v", e.ID, e.Cause) }

func (e *AgentError) Unwrap() error { return e.Cause }
