package machine

import (
	"fmt"
	"go/token"
	"go/types"
)

// Sizes gives the layout of Go's types, which is the same on all 64-bit architectures.
var Sizes = types.SizesFor("gc", "arm64")

// layOut finds a function's arguments and results on the stack, under the names that Go's assembler gives them.
func layOut(signature string) (params map[string]Mem, results []Mem, err error) {
	typ, err := types.Eval(token.NewFileSet(), nil, token.NoPos, signature)
	if err != nil {
		return nil, nil, err
	}
	sig, ok := typ.Type.(*types.Signature)
	if !ok {
		return nil, nil, fmt.Errorf("%s is not the type of a function", signature)
	}
	end := 0
	place := func(name string, t types.Type) Mem {
		size, start := int(Sizes.Sizeof(t)), roundUp(end, int(Sizes.Alignof(t)))
		end = start + size
		return Mem{Area: Parameter, Name: name, Disp: start, Size: size}
	}
	params = map[string]Mem{}
	for v := range sig.Params().Variables() {
		if _, isSlice := v.Type().(*types.Slice); !isSlice {
			params[v.Name()] = place(v.Name(), v.Type())
			continue
		}
		for _, part := range []string{"_base", "_len", "_cap"} {
			params[v.Name()+part] = place(v.Name()+part, types.Typ[types.Int])
		}
	}
	end = roundUp(end, IntegerSize)
	for v := range sig.Results().Variables() {
		name := v.Name()
		if name == "" && len(results) == 0 {
			name = "ret"
		} else if name == "" {
			name = fmt.Sprint("ret", len(results))
		}
		results = append(results, place(name, v.Type()))
	}
	return params, results, nil
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// Param returns where an argument lies. A slice x has the parts x_base, x_len and x_cap.
func (b *Builder) Param(name string) Mem {
	m, ok := b.params[name]
	if !ok {
		b.fail(fmt.Errorf("it has no parameter %s", name))
	}
	return m
}

// Result returns where the function's result of that index lies.
func (b *Builder) Result(i int) Mem {
	if i >= len(b.results) {
		b.fail(fmt.Errorf("it has no result %d", i))
		return Mem{}
	}
	return b.results[i]
}
