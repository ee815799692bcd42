// Package scalar converts between text and the numbers and bools that agents and parameters are made of.
package scalar

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
)

// Parse sets v from text. A value that v's type cannot hold is an error; only floats are rounded.
func Parse(v reflect.Value, text string) error {
	if v.Kind() == reflect.Float32 {
		if f, ok := shortDecimal(text); ok {
			v.SetFloat(f)
			return nil
		}
	}
	switch {
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		if err != nil || strings.Contains(text, "_") {
			return refuse(v, text, "a number", err)
		}
		v.SetFloat(f)
	case v.CanInt():
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		if errors.Is(err, strconv.ErrSyntax) {
			n, err = strconv.ParseInt(digits(text), 10, v.Type().Bits())
		}
		if err != nil {
			return refuse(v, text, "a whole number", err)
		}
		v.SetInt(n)
	case v.CanUint():
		n, err := strconv.ParseUint(text, 10, v.Type().Bits())
		if errors.Is(err, strconv.ErrSyntax) {
			n, err = strconv.ParseUint(digits(text), 10, v.Type().Bits())
		}
		if err != nil {
			return refuse(v, text, "a whole number of 0 or more", err)
		}
		v.SetUint(n)
	case v.CanComplex():
		c, err := strconv.ParseComplex(text, v.Type().Bits())
		if err != nil {
			return refuse(v, text, "a complex number", err)
		}
		v.SetComplex(c)
	case v.Kind() == reflect.Bool:
		return parseBool(v, text)
	default:
		v.SetString(text)
	}
	return nil
}

// digits spells out a whole number that is written as "3.0" or "1e5". It returns "" for any other text.
func digits(text string) string {
	// The float bounds the exponent, and so the work of exact arithmetic.
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || len(text) > 64 || math.Abs(f) > 1e30 || strings.Contains(text, "_") {
		return ""
	}
	if mantissa, _, _ := strings.Cut(strings.ToLower(text), "e"); strings.Trim(mantissa, "+-.0") == "" {
		return "0"
	} else if math.Abs(f) < 1 {
		return ""
	}
	if exact, ok := new(big.Rat).SetString(text); ok && exact.IsInt() {
		return exact.Num().String()
	}
	return ""
}

func parseBool(v reflect.Value, text string) error {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "1", "1.0":
		v.SetBool(true)
	case "false", "f", "no", "n", "0", "0.0":
		v.SetBool(false)
	default:
		return refuse(v, text, "true or false", nil)
	}
	return nil
}

func refuse(v reflect.Value, text, wanted string, cause error) error {
	if errors.Is(cause, strconv.ErrRange) {
		return fmt.Errorf("%.40q is out of range for %s", text, v.Kind())
	}
	return fmt.Errorf("%.40q is not %s", text, wanted)
}

// Append appends the shortest text that [Parse] reads back as exactly v.
func Append(text []byte, v reflect.Value) []byte {
	switch {
	case v.CanFloat():
		return AppendFloat(text, v.Float(), v.Type().Bits())
	case v.CanInt():
		return strconv.AppendInt(text, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(text, v.Uint(), 10)
	case v.CanComplex():
		return append(text, strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())...)
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(text, v.Bool())
	}
	return append(text, v.String()...)
}

// AppendFloat is [Append] for a float of that many bits. Counts stay free of exponents, so that they load as integers.
func AppendFloat(text []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return append(text, "inf"...)
	case math.IsInf(f, -1):
		return append(text, "-inf"...)
	case size >= 1e-4 && size < 1e16:
		return strconv.AppendFloat(text, f, 'f', -1, bits)
	}
	return strconv.AppendFloat(text, f, 'g', -1, bits)
}

// Float returns v as a number, with true as 1 and a complex number as its real part.
func Float(v reflect.Value) float64 {
	switch {
	case v.CanFloat():
		return v.Float()
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.CanComplex():
		return real(v.Complex())
	case v.Bool():
		return 1
	}
	return 0
}
