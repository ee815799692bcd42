package scalar

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestShortDecimalsMatchStrconv(t *testing.T) {
	texts := []string{"", ".", "-", "-.", "-0", "1.", ".5", "1.2.3", "--1", "16777217", "16777219", "999999999999999", ".00000000000001"}
	r := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		// Close to half-way between two float32s, where rounding twice would show.
		low := float32(math.Exp2(r.Float64()*60 - 20))
		half := strconv.FormatFloat((float64(low)+float64(math.Nextafter32(low, 1e30)))/2, 'f', 20, 64)
		texts = append(texts, half[:15], "-"+half[:1+r.IntN(15)])
	}
	taken := 0
	for _, text := range texts {
		if got, ok := shortDecimal(text); ok {
			want, err := strconv.ParseFloat(text, 32)
			if taken++; err != nil || math.Float64bits(want) != math.Float64bits(got) {
				t.Fatalf("%q gives %v, and strconv %v, %v", text, got, want, err)
			}
		}
	}
	require.Greater(t, taken, len(texts)/2)
}

func Example() {
	var count int16
	v := reflect.ValueOf(&count).Elem()
	fmt.Println(Parse(v, "1e3"), string(Append(nil, v)))
	fmt.Println(Parse(v, "1e5"))
	// Output:
	// <nil> 1000
	// "1e5" is out of range for int16
}
