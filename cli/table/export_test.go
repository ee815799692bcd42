package table

import "reflect"

// ReadValues is [Read] for fields that are made while a test runs. It calls add once it has set them from a row.
func (r *Reader) ReadValues(population string, names []string, fields []reflect.Value, add func()) error {
	return r.read(population, names, fields, func() error {
		add()
		return nil
	})
}
