package model

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"

	"github.com/shoal/shoal/cli/internal/scalar"
)

// Value is what a metric is at one tick: a float, a whole number that is kept exact, or unknown. A metric is unknown
// while it depends on a total that no step has filled. The zero Value is unknown.
type Value struct {
	kind reflect.Kind // Float64, Int64, Uint64, or Invalid when unknown.
	bits uint64
}

func valueOf(v reflect.Value) Value {
	switch {
	case v.CanInt():
		return Value{reflect.Int64, uint64(v.Int())}
	case v.CanUint():
		return Value{reflect.Uint64, v.Uint()}
	}
	return Value{reflect.Float64, math.Float64bits(scalar.Float(v))}
}

// Float returns the nearest float64, with true as 1, and NaN if the value is unknown.
func (v Value) Float() float64 {
	switch v.kind {
	case reflect.Int64:
		return float64(int64(v.bits))
	case reflect.Uint64:
		return float64(v.bits)
	case reflect.Float64:
		return math.Float64frombits(v.bits)
	}
	return math.NaN()
}

// AppendCell appends the exact value as a cell of CSV. NaN and an unknown value leave the cell empty.
func (v Value) AppendCell(text []byte) []byte {
	switch {
	case v.kind == reflect.Int64:
		return strconv.AppendInt(text, int64(v.bits), 10)
	case v.kind == reflect.Uint64:
		return strconv.AppendUint(text, v.bits, 10)
	case math.IsNaN(v.Float()):
		return text
	}
	return scalar.AppendFloat(text, v.Float(), 64)
}

// String returns the exact value, "NaN" or "unknown".
func (v Value) String() string {
	switch {
	case v.kind == reflect.Invalid:
		return "unknown"
	case math.IsNaN(v.Float()):
		return "NaN"
	}
	return string(v.AppendCell(nil))
}

// MarshalJSON returns the exact value. JSON has no NaN or infinity, so those are null, as an unknown value is.
func (v Value) MarshalJSON() ([]byte, error) {
	switch f := v.Float(); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return []byte("null"), nil
	case v.kind == reflect.Float64:
		return json.Marshal(f)
	}
	return v.AppendCell(nil), nil
}

// Measure returns the present value of each of the model's metrics. The slice is valid until the next call.
func (r *Run) Measure() []Value {
	if values, unfilled := r.forgetUnfilled(); unfilled {
		return values
	}
	return r.metrics()
}

// Metrics is [Run.Measure], rounded to floats.
func (r *Run) Metrics() []float64 {
	r.rounded = r.rounded[:0]
	for _, v := range r.Measure() {
		r.rounded = append(r.rounded, v.Float())
	}
	return r.rounded
}
