package model

import (
	"fmt"
	"reflect"
)

// Unset is the default of a parameter whose value comes from a preset, such as a model's small or large size.
const Unset = -1

// Fill checks params as [Check] does, and returns them with each number that is [Unset] taken from preset.
// Any other negative number is an error. The tag `preset:""` marks the parameter that picks the preset, which is then
// refused where it has nothing to fill in.
func Fill[P any](params, preset P) (P, error) {
	if err := Check(params); err != nil {
		return params, err
	}
	fields, _ := fieldsOf(reflect.TypeFor[P](), true)
	for i, field := range fields {
		v := reflect.ValueOf(&params).Elem().Field(i)
		switch {
		case v.CanInt() && v.Int() == Unset, v.CanFloat() && v.Float() == Unset:
			v.Set(reflect.ValueOf(preset).Field(i))
		case v.CanInt() && v.Int() < 0, v.CanFloat() && v.Float() < 0:
			return params, fmt.Errorf("parameter %s is %v: want 0 or more, or %d for the preset", field.Name, v, Unset)
		}
	}
	return params, nil
}
