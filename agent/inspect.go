package agent

import (
	"maps"
	"slices"

	"wwn/agent/store"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// announce tells teachers the robot's state. Between two brains it waits, so that no name seems to come and go.
func (r *Robot) announce() {
	if r.isUnloaded() {
		return
	}
	a, b := r.Agent, r.Agent.memory.Brain
	s := protocol.State{
		Kind: string(b.Kind()), Labels: b.Labels(), Views: b.Views(), Goal: protocol.Label(a.goal),
		Follow: !a.notFollowing, Head: a.headState(), Alpha: b.Parameters().Alpha, Learning: string(b.Parameters().Learning), Paused: r.paused,
		Blind: r.cameraWorks() != nil, Edits: a.edits,
		SetAside: []protocol.SetAside{}, MostSetAside: store.MostSetAside, Previous: len(a.memory.SetAside.Brains) > 0,
		Problems: append([]string{}, slices.Sorted(maps.Values(r.problems))...),
	}
	for _, aside := range a.memory.SetAside.Brains {
		s.SetAside = append(s.SetAside, protocol.SetAside{ID: aside.ID, Labels: aside.Labels()})
	}
	if mark := a.memory.Resumed; mark.Boot != "" {
		s.Resumed = &protocol.Resumed{Boot: mark.Boot, Revision: mark.Revision}
	}
	if r.File != nil {
		s.Saved = new(r.saved)
	}
	if n := len(r.changes); n > 0 {
		s.Undo = new(r.changes[n-1].Change)
	}
	r.Link.Announce(s)
}

// inspect returns the brain's response to the newest frame.
func (r *Robot) inspect() protocol.Attention {
	b, now := r.Agent.memory.Brain, r.Agent.history.newest()
	in := b.Inspect(now.frame)
	out := protocol.Attention{
		Frame: now.frame.Number, Covers: in.Covers, Cols: in.Cols, Rows: in.Rows,
		BottomUp: levels(in.BottomUp), TopDown: levels(in.TopDown), Combined: levels(in.Combined),
		TM: map[string]float64{}, TickMS: scene.Round(r.pulse.tick * 1000),
	}
	for i, label := range b.Labels() {
		out.TM[label] = scene.Round(float64(in.Types[i+1]))
	}
	if box := r.Agent.sight.Box; r.Agent.sight.Label != "" {
		out.LM, out.SM = new(box.Centre()), &scene.Point{X: box.W, Y: box.H}
	}
	out.Neurons, out.Capacity = b.Neurons()
	return out
}

func levels(responses []float32) []byte {
	bytes := make([]byte, len(responses))
	for i, r := range responses {
		bytes[i] = byte(255 * min(max(r, 0), 1))
	}
	return bytes
}
