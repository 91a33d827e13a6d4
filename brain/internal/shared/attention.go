package shared

import (
	"wwn/brain/internal/dn"
)

const (
	// saliencePerOdds turns a track's likeness into a bottom-up match, which is at most mostSalience. More lets attention flit.
	saliencePerOdds = 0.05
	mostSalience    = 0.7
)

// attend chooses the track that Z answers with, or returns nil if none fires.
func (ts *Tracks) attend() *track {
	winner := ts.winner()
	// A thing that has slipped out of sight is probably behind something, and the winner only stands in for it.
	isAwaited := ts.attended != nil && !ts.attended.isVisible()
	if winner != nil && !isAwaited {
		ts.attended = winner
	}
	ts.answered = winner
	return winner
}

// winner returns the visible track that wins by equation 3 and top-k, unless a goal vetoes them all. Top-down is Z's last answer, or its goal.
func (ts *Tracks) winner() *track {
	d := ts.detector
	ts.pre = ts.pre[:0]
	for _, t := range ts.all {
		pre := float32(veto)
		if !ts.isOut(t) {
			pre = dn.Blend(d.alpha, ts.salience(t), d.topDown(&t.shortTerm.Neuron, t.box)/2)
		}
		ts.pre = append(ts.pre, pre)
	}
	ts.winners = dn.TopK(ts.winners, ts.pre, 1)
	if len(ts.winners) == 0 || ts.pre[ts.winners[0].Index] == veto {
		return nil
	}
	return ts.all[ts.winners[0].Index]
}

// isOut reports whether a track cannot win attention, because it is lost or a goal vetoes it.
func (ts *Tracks) isOut(t *track) bool {
	return !t.isVisible() || ts.detector.topDown(&t.shortTerm.Neuron, t.box) < 0
}

// salience returns a track's bottom-up match. That of the attended one is full if it has lately been confirmed, whatever it comes to look like.
func (ts *Tracks) salience(t *track) float32 {
	if t == ts.attended && t.patience > 0 {
		return 1
	}
	return min(saliencePerOdds*t.likeness, mostSalience)
}
