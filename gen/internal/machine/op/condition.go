package op

// Condition is the outcome of a comparison, or of arithmetic whose result is compared with zero.
type Condition uint8

// The conditions, each followed by its negation. Floats have the first six, and since NaN fails Equal, Less and
// LessEqual, it meets the other three. Lanes of integers have the first eight.
const (
	Equal Condition = iota
	NotEqual
	Less
	GreaterEqual
	LessEqual
	Greater
	Below // This and the next three are unsigned.
	AboveEqual
	BelowEqual
	Above
	Negative
	NotNegative
)

// Not returns the condition that holds where c does not.
func (c Condition) Not() Condition { return c ^ 1 }

// Split returns the first of the pair that c belongs to, and whether c is its negation.
func (c Condition) Split() (plain Condition, negated bool) { return c &^ 1, c&1 != 0 }
