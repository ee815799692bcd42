package emit

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/portable"
	"github.com/shoal/shoal/gen/internal/source"
	"github.com/shoal/shoal/internal/slot"
)

// param returns the name in generated code of a column function's parameter.
func (k *kernel) param(name string) string {
	if !isReserved(name) {
		return name
	}
	for name = "their" + name; k.fn.Scope().Lookup(name) != nil; {
		name += "_"
	}
	return name
}

// params returns the parameters of a column function, in parentheses.
func (w *writer) params(k *kernel) string {
	var params []string
	for v := range k.fn.Signature().Params().Variables() {
		params = append(params, k.param(v.Name())+" "+w.spell(v.Type()))
	}
	return "(" + strings.Join(params, ", ") + ")"
}

// operand is a parameter's word.
type operand struct {
	source.Path
	param *types.Var
}

// findOperands finds the way from the parameters to each word of a column function.
func (k *kernel) findOperands() error {
	for _, word := range k.layout.Words {
		parts := slot.Parts(word.Path)
		param := k.fn.Scope().Lookup(parts[0]).(*types.Var)
		path, err := k.prog.Path(param.Type(), parts[1:])
		if err != nil {
			return err
		}
		k.operands = append(k.operands, operand{path, param})
	}
	return nil
}

// part names the variable that locates a word in a field that the package cannot name.
func (k *kernel) part(word int) string { return k.symbol(fmt.Sprint("Part", word)) }

// arguments returns what follows the rows in a call of any version of a column function.
func (k *kernel) arguments() (args string) {
	for _, view := range k.layout.Slices() {
		name := k.param(view.Mem.Path)
		if args += ", shoalimpl.Base(" + name + ")"; view.Use == ir.Table {
			args += ", len(" + name + ")"
		}
	}
	for i, o := range k.operands {
		value := k.param(o.param.Name()) + o.Text
		if !o.Plain {
			value = k.part(i) + ".Of(&" + k.param(o.param.Name()) + ")"
		}
		args += ", " + wordArgument(k.layout.Words[i], value)
	}
	return args
}

// wordArgument returns Go for the bits of a word of the value.
func wordArgument(word ir.Mem, value string) string {
	switch word.Kind {
	case reflect.Slice:
		return "uint32(len(" + value + "))"
	case reflect.Float32:
		return "math.Float32bits(float32(" + value + "))"
	}
	return portable.Widened(word, word.Kind.String()+"("+value+")")
}
