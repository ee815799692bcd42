package sized

import "math"

// classes is the number of classes of reach. There are four to each doubling.
const classes = 1 << 10

func classOf(reach float32) uint32 { return math.Float32bits(reach) >> 21 % classes }

// plan divides radii among tiers.
type plan struct {
	count  [classes]int32
	widest [classes]float32
	tierOf [classes]int16
	widths []float32
}

// cut returns the widest radius of each tier, in ascending order. There is at least one.
//
// A point costs the volume in which queries meet it, which its tier's widest point sets. A tier takes in wider classes
// until that would add half to what its points need. A further tier costs each query something too, so one above the
// first may also waste an eighth of the first's cost. The first takes the narrower half of the points, whatever they need.
func (p *plan) cut(radii []float32, usual float32, dims int) []float32 {
	p.count, p.widest, p.widths = [classes]int32{}, [classes]float32{}, append(p.widths[:0], 0)
	for _, radius := range radii {
		class := classOf(usual + radius)
		if p.count[class]++; radius > p.widest[class] {
			p.widest[class] = radius
		}
	}
	var points, needed, cost, spare float64 // Of the tier that is being filled.
	for class, count := range &p.count {
		if count == 0 {
			continue
		}
		reach, n := float64(usual)+float64(p.widest[class]), float64(count)
		volume := float64(reach * reach)
		if dims == 3 {
			volume = float64(volume * reach)
		}
		own, together := float64(n*volume), float64((points+n)*volume)
		switch first := len(p.widths) == 1; {
		case first && 2*points <= float64(len(radii)):
			needed = together
		case together <= float64(1.5*(needed+own))+spare:
			needed += own
		default:
			if first {
				spare = float64(cost / 8)
			}
			p.widths, points, needed = append(p.widths, 0), 0, own
		}
		points += n
		cost = float64(points * volume)
		p.widths[len(p.widths)-1], p.tierOf[class] = p.widest[class], int16(len(p.widths)-1)
	}
	return p.widths
}
