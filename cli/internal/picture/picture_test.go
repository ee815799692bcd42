package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
)

// population has the fields x, y, kind and z, as far as there are columns.
func population(columns ...[]float64) []table.Population {
	p := table.Population{Name: "dots", IDs: make([]uint64, len(columns[0])), Fields: []string{"x", "y", "kind", "z"}[:len(columns)]}
	for _, column := range columns {
		p.Columns = append(p.Columns, reflect.ValueOf(column))
	}
	return []table.Population{p}
}

func drawn(t *testing.T, style model.Picture, dots []table.Population) *image.RGBA {
	scene, err := NewScene("test", style, dots, 200)
	require.NoError(t, err)
	frame, err := scene.Draw(dots, 0)
	require.NoError(t, err)
	return frame
}

func TestAgentsStandAtTheirPlacesWithYUp(t *testing.T) {
	dots := population([]float64{1, 8, 5}, []float64{1, 6, 5}, []float64{0, 2, 1})
	style := model.Picture{Width: 10, Height: 10, Colour: "Kind", Legend: []string{"a", "", "c"}}
	frame := drawn(t, style, dots)
	assert.Equal(t, hues[0], frame.RGBAAt(20, 180))
	assert.Equal(t, hues[2], frame.RGBAAt(160, 80))
	assert.Equal(t, night, frame.RGBAAt(100, 100), "a kind with no name is not drawn")

	style.Cells = true
	frame = drawn(t, style, dots)
	assert.Equal(t, hues[0], frame.RGBAAt(20, 160))
	assert.Equal(t, hues[0], frame.RGBAAt(38, 178))
	assert.Equal(t, night, frame.RGBAAt(19, 170))

	style.Ground = model.Ground{Columns: 2, Rows: 2, At: func(column, row int) float64 { return float64(column * row) }}
	frame = drawn(t, style, dots)
	assert.Equal(t, grown, frame.RGBAAt(190, 10))
	assert.Equal(t, bare, frame.RGBAAt(190, 190))

	frame = drawn(t, model.Picture{Width: 10, Height: 10, Colour: "kind"}, dots)
	assert.Equal(t, heat[0], frame.RGBAAt(20, 180))
	assert.Equal(t, heat[len(heat)-1], frame.RGBAAt(160, 80))
}

func TestAnOutlierDoesNotShrinkTheRest(t *testing.T) {
	marks := []mark{{at: [3]float64{1e30, math.NaN()}}}
	for i := range 100 {
		marks = append(marks, mark{at: [3]float64{float64(i), float64(i)}})
	}
	assert.InDelta(t, 130, fit(marks).side(0), 30)
}

func TestExtremeValuesAreDrawn(t *testing.T) {
	extremes := []float64{0, 5e-324, -math.MaxFloat64, math.MaxFloat64, math.Inf(1), math.NaN(), 1e15, 1e15 + 0.125}
	for _, a := range extremes {
		for _, b := range extremes {
			pair := []float64{a, b}
			for _, dots := range [][]table.Population{population(pair, pair, pair), population(pair, []float64{1, 2}, pair, pair)} {
				size := drawn(t, model.Picture{Colour: "kind"}, dots).Bounds().Size()
				require.True(t, size.X == 200 && size.Y > 50 && size.Y < 240, "%v gives %v", pair, size)
			}
			require.LessOrEqual(t, len(axis{math.Inf(1), math.Inf(-1)}.including(finite(a)).including(finite(b)).opened().padded().marks(5)), 11)
		}
	}
}

func TestAChartKeepsASpikeInBoundedMemory(t *testing.T) {
	chart, err := NewChart("test", []string{"a", "b"})
	require.NoError(t, err)
	for tick := range uint64(100_000) {
		chart.Add(tick, []float64{map[bool]float64{true: 7}[tick == 50_001], math.NaN()})
	}
	assert.LessOrEqual(t, len(chart.spans[0]), maxSpans)
	assert.Equal(t, point{50_001, 7}, chart.spans[0][50_001/chart.stride].high)
	frame, err := chart.Draw()
	require.NoError(t, err)
	assert.NotEqual(t, panel, frame.RGBAAt(512, 130), "the spike, half-way across")
	assert.Equal(t, panel, frame.RGBAAt(412, 130))
}

func Example() {
	dots := population([]float64{1, 2, 3}, []float64{1, 4, 9})
	scene, _ := NewScene("squares", model.Picture{Width: 10, Height: 10}, dots, 256)
	animation := NewAnimation(scene)
	for tick := range uint64(3) {
		frame, _ := scene.Draw(dots, tick)
		animation.Add(tick, frame)
	}
	var file bytes.Buffer
	_ = animation.Encode(&file)
	decoded, err := gif.DecodeAll(&file)
	fmt.Println(len(decoded.Image), decoded.Config.Width, err)
	// Output: 3 256 <nil>
}
