package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The files are what --out wrote at commit 24902db. Its CSV has no ids, and its XYZ no pbc.
func TestTablesOfTheFirstReleaseLoad(t *testing.T) {
	stored, err := filepath.Abs("testdata/tables-24902db")
	require.NoError(t, err)
	for name, box := range map[string]string{
		"boids": "", "circles": "", "court": "", "flocking": "side=40", "life": "side=4", "lj": "density=0.2",
		"predators": "side=6", "schelling": "side=4", "sir": "side=9", "wolfsheep": "side=5",
	} {
		t.Run(name, func(t *testing.T) {
			want, xyz := content(t, filepath.Join(stored, name+".csv")), content(t, filepath.Join(stored, name+".xyz"))
			scratch(t)
			put(t, "in.csv", want)
			put(t, "in.xyz", xyz)
			if box != "" {
				box = "--set " + box
			}
			modelSummary(t, fmt.Sprintf("%s --in in.csv %s --out from-csv.csv", name, box))
			modelSummary(t, name+" --in in.xyz --out from-xyz.csv")
			header, _, _ := strings.Cut(want, "\n")
			for title := range strings.SplitSeq(header, ",") {
				field := title
				switch title {
				case "fx", "fy", "fz": // lj computes them afresh.
					continue
				case "r": // The one column that R and r had holds R.
					field = "R"
				}
				assert.Equal(t, column(t, "in.csv", title), column(t, "from-csv.csv", field), title)
				assert.Equal(t, column(t, "in.csv", title), column(t, "from-xyz.csv", field), title)
			}
			if name == "predators" {
				assert.Equal(t, []string{"2", "4"}, column(t, "from-xyz.csv", "id")[:2])
			}
		})
	}
}
