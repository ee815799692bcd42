package ir

import (
	"fmt"
	"strings"
)

var opNames = strings.Fields(`const word add sub mul mulhi div fma sqrt neg abs round min max and or xor not shl shr sar eq lt le
	below select convert bitcast join half counter lanes rowindex loadrow loadahead hit fetch lookup answer
	loadpacked keptlanes unpack phi result storerow pack storepacked query ask fault guard loop`)

func (op Op) String() string { return opNames[op] }

func (t Type) String() string { return [...]string{"", "bool", "i32", "f32", "f64"}[t] }

// LoopName returns what listings and shoalgen -explain call a kind of loop.
func LoopName(kind LoopKind) string {
	return [...]string{
		While: "for", Tiles: "agents", Rows: "elements", Span: "range", Hits: "neighbours",
		Staging: "neighbours: offsets", Packing: "neighbours: pack", Pairs: "neighbours: pairs", Kept: "neighbours: add",
	}[kind]
}

func (m Mem) String() string {
	s := [...]string{Shared: m.Path, Agent: "a", ID: "id", Dead: "dead", Position: "position"}[m.Space]
	if m.Leaf != "" {
		s += ":" + m.Leaf
	}
	if m.High {
		s += ":high"
	}
	return s
}

// String lists the function, for golden tests and for debugging.
func (f *Func) String() string {
	p := printer{names: map[*Value]string{}}
	p.body(f.Body, "")
	return p.String()
}

type printer struct {
	strings.Builder
	names map[*Value]string
}

func (p *printer) name(v *Value) string {
	switch {
	case v.Op == Const && v.Type == Bool:
		return fmt.Sprint(v.Imm == 1)
	case v.Op == Const && v.Type == I32:
		return fmt.Sprint(int32(v.Imm))
	case v.Op == Const:
		return fmt.Sprintf("%.9gf", v.Type.float(v.Imm))
	case p.names[v] == "":
		p.names[v] = fmt.Sprint("v", len(p.names))
	}
	return p.names[v]
}

func (p *printer) body(body []*Value, indent string) {
	for _, v := range body {
		p.WriteString(indent)
		if v.Type != None {
			fmt.Fprintf(p, "%s %s = ", p.name(v), v.Type)
		}
		p.WriteString(v.Op.String())
		if v.Op == Loop {
			p.WriteString(" " + LoopName(v.Imm))
		} else if v.Imm != 0 {
			fmt.Fprintf(p, "<%d>", v.Imm)
		}
		if v.Mem.Kind != 0 {
			fmt.Fprintf(p, " [%s]", v.Mem)
		}
		for _, arg := range v.Args {
			if arg.Type != None {
				p.WriteString(" " + p.name(arg))
			}
		}
		p.WriteString("\n")
		p.region(v, indent+"\t")
	}
}

func (p *printer) region(v *Value, indent string) {
	for _, phi := range v.Phis {
		fmt.Fprintf(p, "%s%s %s = phi %s\n", indent, p.name(phi), phi.Type, p.name(phi.Args[0]))
	}
	if v.Wide != nil {
		fmt.Fprintf(p, "%sunrolled<%d>\n", indent, v.Wide.Count)
		p.body(v.Wide.Body, indent+"\t")
		for i, phi := range v.Phis {
			fmt.Fprintf(p, "%s\t%s <- %s\n", indent, p.name(phi), p.name(v.Wide.Next[i]))
		}
	}
	p.body(v.Body, indent)
	for _, phi := range v.Phis {
		fmt.Fprintf(p, "%s%s <- %s\n", indent, p.name(phi), p.name(phi.Args[1]))
	}
	if v.Repeat != nil {
		fmt.Fprintf(p, "%srepeat %s\n", indent, p.name(v.Repeat))
	}
}
