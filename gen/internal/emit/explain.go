package emit

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/shoal/shoal/gen/internal/backend"
	"github.com/shoal/shoal/gen/internal/ir"
)

// explain prints the vector instructions in one iteration of each of a kernel's loops, without the loops inside it.
func explain(out io.Writer, k *kernel) {
	fmt.Fprintf(out, "%s: %d shared values, %d columns and tables, %d neighbour loops\n",
		k.name, len(k.layout.Words), len(k.layout.Views), len(k.layout.Sites))
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\tisa\tloop\tat\tinterleaved\toperations\tskippable\tspills\tgathers")
	for _, isa := range backend.AMD64.ISAs {
		for _, s := range k.stats[isa].Loops {
			place, each := "", func(n int) string { return fmt.Sprintf("%.4g", float64(n)/float64(s.Count)) }
			if s.Loop.Line != nil {
				place = s.Loop.Line.Place
			}
			fmt.Fprintf(w, "\t%s\t%s\t%s\t%d\t%s\t%s\t%s\t%s\n", isa.Name, ir.LoopName(s.Loop.Imm), place, s.Count,
				each(s.Operations), each(s.Guarded), each(s.Spills), each(s.Gathers))
		}
	}
	_ = w.Flush() // The description is a courtesy.
}
