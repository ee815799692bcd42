package picture_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/internal/picture"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
)

func BenchmarkFrame(b *testing.B) {
	for _, m := range []*model.Model{circles.Model, boids.Model} {
		for _, n := range []int{1000, 1_000_000} {
			b.Run(fmt.Sprintf("model=%s/agents=%d", m.Name, n), func(b *testing.B) {
				params, err := m.Defaults.With("agents", strconv.Itoa(n))
				require.NoError(b, err)
				run, err := m.New(params, nil, layer.Workers(1))
				require.NoError(b, err)
				require.NoError(b, run.Until(b.Context(), 1))
				scene, err := picture.NewScene(m.Name, run.Picture, run.Tables(), 640)
				require.NoError(b, err)
				b.ReportAllocs()
				for b.Loop() {
					_, err := scene.Draw(run.Tables(), 1)
					require.NoError(b, err)
				}
			})
		}
	}
}
