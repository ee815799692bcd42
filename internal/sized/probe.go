package sized

import "github.com/shoal/shoal/internal/index"

// Probe answers one query from plain Go, as an [index.Probe] does, tier after tier. Its hits are places among the points of all tiers.
type Probe struct {
	index.Probe
	tier       Tier
	next       int
	x, y, z, r float32
}

// Aim starts on a valid query of tiers that are built.
func (p *Probe) Aim(t *Tiers, x, y, z, r float32) {
	p.x, p.y, p.z, p.r, p.next = x, y, z, r, 0
	p.advance(t)
}

func (p *Probe) advance(t *Tiers) {
	p.tier, p.next = t.List[p.next], p.next+1
	p.tier.Index.Aim(&p.Cursor, p.x, p.y, p.z, p.tier.Reach(p.r))
}

// More reports whether there is another batch. It panics if the points have changed since it was aimed.
func (p *Probe) More(t *Tiers) bool {
	for !p.Probe.More(p.tier.Index) {
		if p.next == len(t.List) {
			return false
		}
		p.advance(t)
	}
	return true
}

// Next finds the next batch of points that the query touches, and returns its size, which may be zero.
func (p *Probe) Next(t *Tiers) (n int) {
	for k, i := range p.Hits[:p.Probe.Next(p.tier.Index)] {
		i += p.tier.First
		if reach := p.r + t.Radii[i]; p.D2[k] <= reach*reach {
			p.Hits[n], p.D2[n] = i, p.D2[k]
			n++
		}
	}
	return n
}
