package peers

import (
	"gonum.org/v1/gonum/spatial/kdtree"
)

// sumKeeper adds up what a search finds within the radius, where gonum's own keepers would fill and sort a heap.
type sumKeeper struct {
	kdtree.Heap
	answer Answer
}

func (k *sumKeeper) Max() kdtree.ComparableDist { return kdtree.ComparableDist{Dist: 1} }

func (k *sumKeeper) Keep(c kdtree.ComparableDist) {
	if c.Dist <= 1 {
		k.answer.Count++
		k.answer.Total += c.Dist
	}
}

// KDTree is gonum's k-d tree, as a [Peer] for Sum. Its queries come in the tree's own order.
func KDTree(job Job) (Runner, error) {
	dims := len(job.Points)
	all, store := make(kdtree.Points, job.Points.Len()), make([]float64, dims*job.Points.Len())
	keeper := &sumKeeper{}
	return InProcess{
		Reset: func() error {
			for row := range all {
				all[row] = store[row*dims : (row+1)*dims]
				for axis, column := range job.Points {
					all[row][axis] = float64(column[row])
				}
			}
			keeper.answer = Answer{}
			return nil
		},
		Do: func() error {
			tree := kdtree.New(all, false)
			tree.Do(func(p kdtree.Comparable, _ *kdtree.Bounding, _ int) bool {
				// NearestSet ends by popping a sentinel.
				keeper.Heap = append(keeper.Heap[:0], keeper.Max())
				tree.NearestSet(keeper, p)
				return false
			})
			return nil
		},
		Result: func() Answer { return keeper.answer },
	}, nil
}
