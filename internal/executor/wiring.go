package executor

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/step"
)

// NamedPort is a port with the path of its field in the rule.
type NamedPort struct {
	Name string
	Port step.Port
	// Direct tells that the rule holds the port itself, and does not share a struct that does.
	Direct bool

	link step.Link // As it was when the rule was wired.
}

// findPorts lists the ports that a rule reaches: those that it holds directly, and then the others, each in order of
// declaration. The ports of another rule that it only points to are that rule's.
func findPorts(rule reflect.Value) ([]NamedPort, error) {
	var direct, shared []NamedPort
	found := map[step.Port]NamedPort{}
	w := reach.Walker{
		Wanted: func(t reflect.Type) bool { return isPort(t) || isPortPointer(t) },
		Opaque: func(t reflect.Type) bool {
			return isPort(t) || reach.Is[step.List](t) || reach.IsShoals(t) && reach.Is[step.State](t)
		},
		Passes: isOtherRule,
	}
	w.Visit = func(s reach.Spot) (bool, error) {
		at := s.Path.Public()
		if s.Type.Kind() == reflect.Pointer {
			if s.Value().IsNil() && at.IsDirect() {
				return false, fmt.Errorf("field %s: %w", at, step.ErrUnwired)
			}
			return true, nil
		}
		port, _ := reflect.TypeAssert[step.Port](s.Value().Addr())
		p := NamedPort{Name: at.String(), Port: port, Direct: at.IsDirect()}
		switch other, again := found[port]; {
		case again && other.Direct && p.Direct:
			return false, errSamePort(other.Name, p.Name)
		case rule.Kind() != reflect.Pointer && p.Direct:
			return false, fmt.Errorf("rule %s has ports, so pass a pointer to it", rule.Type())
		case s.Path.InCopy():
			return false, fmt.Errorf("field %s: a map or an interface hands out copies of a port: keep a pointer to the port there", at)
		case p.Direct:
			direct, found[port] = append(direct, p), p
		case !again:
			shared, found[port] = append(shared, p), p
		}
		return false, nil
	}
	err := w.Walk(reach.Variable(rule), reach.Root(""))
	return append(direct, slices.DeleteFunc(shared, func(p NamedPort) bool { return found[p.Port].Direct })...), err
}

func isPort(t reflect.Type) bool { return reach.Is[step.Port](t) }

// isPortPointer also knows a pointer to one of the library's types that keep their port in a private field.
func isPortPointer(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer {
		return false
	}
	t = t.Elem()
	return isPort(t) || reach.IsShoals(t) && t.Kind() == reflect.Struct &&
		slices.ContainsFunc(reach.Fields(t), func(f reach.Field) bool { return isPort(f.Type) })
}

// isOtherRule reports whether a value is a rule that the root neither holds by value nor embeds.
func isOtherRule(s reach.Spot) bool {
	if s.Path.IsInside() || s.Type.Kind() != reflect.Struct {
		return false
	}
	method, ok := reflect.PointerTo(s.Type).MethodByName("Step")
	return ok && method.Type.NumIn() == 3 && method.Type.In(2) == reflect.TypeFor[*step.Ctx]()
}

// mayReadAgents reports whether a rule's own method has a way to a population: a field that leads to one, or a func.
func mayReadAgents(rule reflect.Type) bool {
	w := reach.Walker{
		Wanted: func(t reflect.Type) bool { return reach.Is[store.Holder](t) || t.Kind() == reflect.Func },
		Opaque: func(t reflect.Type) bool { return isPort(t) || reach.Is[step.List](t) },
	}
	return w.Holds(rule)
}

func errSamePort(a, b string) error {
	return fmt.Errorf("fields %s and %s hold the same port: give each its own", a, b)
}

// linksOf notes and returns the ports' attachments to lists.
func linksOf(ports []NamedPort) (links []step.Link, err error) {
	holder := map[step.Link]string{}
	for i := range ports {
		p := &ports[i]
		if p.link, err = p.Port.Link(); err != nil {
			return nil, fmt.Errorf("field %s: %w", p.Name, err)
		}
		if p.link.List == nil {
			continue
		}
		if other, ok := holder[step.Link{List: p.link.List, Writes: !p.link.Writes}]; ok {
			return nil, fmt.Errorf("fields %s and %s: %w: split it in two, or give each rule only its own ports", other, p.Name, step.ErrBothEnds)
		}
		holder[p.link] = p.Name
		links = append(links, p.link)
	}
	return links, nil
}

// checkLink fails if the port has been attached to another list, whose phases the engine would not run.
func (p *NamedPort) checkLink() error {
	link, err := p.Port.Link()
	if err == nil && link != p.link {
		err = errRewired
	}
	return err
}

var errRewired = fmt.Errorf("%w as it was when its step was made: give each list a step of its own", step.ErrUnwired)
