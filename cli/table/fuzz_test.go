package table_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// fuzzReader holds a reader to this: it fails with the file's name, or gives agents that survive being written out.
func fuzzReader(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		birds, _, err := read(name, text, bird{})
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), name), err)
			require.Less(t, len(err.Error()), 1500)
			return
		}
		requireRoundTrip(t, birds)
	})
}

func FuzzCSV(f *testing.F) {
	fuzzReader(f, "in.csv",
		"x,y,speed,age,tame\n1.5,2,NaN,3,true\n",
		"\ufeffTitle\r\n\r\nX;Y (m);note\r\n1,5;−2;\"a\r\nb\"\r\n;;\r\n",
		"# x y age\n1e3 0x1p-2 3.0\n",
		"population\tx\nbirds\t\"1,234\"\nbats\t2\n",
		"\xff\xfex\x00\n\x001\x00")
}

func FuzzXYZ(f *testing.F) {
	fuzzReader(f, "in.xyz",
		"2\ncomment\nH 1 2 3\nH 4 5 6 7\n",
		"1\n\nH 0 0 0\n1\nLattice=\"1 0 0\" Properties=species:S:1:pos:R:3:vel:R:3:age:I:1:tame:L:1:population:S:1\nAr 1 2 3 4 5 6 7 T birds\n",
		"18446744073709551615\n\n")
}
