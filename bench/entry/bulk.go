package entry

import (
	"errors"

	"github.com/shoal/shoal/bench/peers"
	"github.com/shoal/shoal/bench/points"
	"github.com/shoal/shoal/messaging"
)

// bulk builds a search over each of the job's sets, and then asks it.
func bulk(job peers.Job, ask func(*messaging.Search) error, answer func(points.Set) peers.Answer) (peers.InProcess, error) {
	newSearch := messaging.NewSearch3D
	if len(job.Points) == 2 {
		newSearch = messaging.NewSearch2D
	}
	s, err := newSearch(1, box(job)...)
	sets := job.Split()
	return peers.InProcess{
		Do: func() error {
			for _, set := range sets {
				x, y, z := set.XYZ()
				if err := errors.Join(s.Build(messaging.Points{X: x, Y: y, Z: z}), ask(s)); err != nil {
					return err
				}
			}
			return nil
		},
		Result: func() peers.Answer { return answer(sets[len(sets)-1]) },
	}, err
}

// listed answers from the rows that the lists name, each weighted by its place in its list.
func listed(found *messaging.Neighbours, weight func(place int) int) func(points.Set) peers.Answer {
	return func(set points.Set) (a peers.Answer) {
		for i := range found.Len() {
			for place, row := range found.Of(i) {
				a.Count++
				a.Total += float64(weight(place)) * set.Squared(int32(i), row)
			}
		}
		return a
	}
}

func lists(job peers.Job, _ int) (peers.InProcess, error) {
	var found messaging.Neighbours
	return bulk(job, func(s *messaging.Search) error { return s.Neighbours(&found, messaging.Within(1)) },
		listed(&found, func(int) int { return 1 }))
}

func nearest(job peers.Job, _ int) (peers.InProcess, error) {
	var found messaging.Neighbours
	return bulk(job, func(s *messaging.Search) error { return s.Nearest(&found, job.K, messaging.Within(1)) },
		listed(&found, func(place int) int { return place + 1 }))
}

// pairs collects the stream into two whole columns, since that is what scipy returns.
func pairs(job peers.Job, _ int) (peers.InProcess, error) {
	var first, second []int32
	collect := func(s *messaging.Search) error {
		first, second = first[:0], second[:0]
		return s.Pairs(1, func(block messaging.Pairs) bool {
			first, second = append(first, block.I...), append(second, block.J...)
			return true
		})
	}
	return bulk(job, collect, func(set points.Set) peers.Answer {
		a := peers.Answer{Count: float64(len(first))}
		for i, row := range first {
			a.Total += set.Squared(row, second[i])
		}
		return a
	})
}
