// Package agent joins a brain to a camera, a head and a teacher.
//
// An [Agent] is the step that is taken for each frame, and has no clock but the
// frames'. A [Robot] runs that step live, and [Replay] runs it on a recording.
package agent

import (
	"errors"
	"math"
	"time"

	"wwn/agent/calibrate"
	"wwn/agent/gaze"
	"wwn/agent/store"
	"wwn/brain"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// Agent owns a brain. For each frame, call Receive, then Hear with any lessons,
// then Act. Hear may also come after Act. It is not safe for concurrent use.
type Agent struct {
	memory     *store.Memory
	revision   int64 // counts the changes to memory that teachers make
	selfTaught int64 // and those that the brain makes by itself
	edits      int64 // counts the changes other than lessons
	unused     []protocol.Thing
	gaze       *gaze.Gaze
	history    history

	sight        protocol.Sight // the brain's latest answer
	now          time.Duration  // when the camera's newest frame was taken, seen or not
	place        scene.Point    // where attention last was, in the newest frame
	shift        scene.Point    // of that place by the head's turn, until the brain has been told
	looked       bool           // the brain has seen the newest frame
	still        time.Duration  // until when the head holds
	notFollowing bool           // following is switched off
	held         *scene.Pose    // where the owner holds the head

	blindness error // why no frame may be taught or asked about, while the camera does not work

	lag      time.Duration // how far the brain's clock is behind the camera's, since it stands still in a pause
	resuming bool          // frames have been skipped since the brain last saw one
	retimed  scene.Frame   // the frame that the brain was given last

	unsure      bool // the head has yet to be calibrated, and could run the wrong way
	calibrating *calibrate.Run
	measured    bool // that run is over

	goal       string   // the label to look for, if any
	learning   lease    // of "keep learning"
	keptLabels []string // those for which that has lately been asked
	handover   handover // a thing just taught on a past frame
	favourite  lease    // and just picked up
}

// New returns an agent that keeps frames for the given time, for lessons that come late.
func New(m *store.Memory, g *gaze.Gaze, keep time.Duration) *Agent {
	return &Agent{memory: m, gaze: g, history: history{keep: keep}, still: math.MinInt64}
}

// Receive takes over a frame as the newest, and returns one that the caller may reuse.
func (a *Agent) Receive(f *scene.Frame) (spare *scene.Frame) {
	now := moment{frame: f, lag: a.lag, followsPause: a.resuming, sight: protocol.Sight{Frame: f.Number, Pose: a.gaze.PoseAt(f.Taken).Rounded()}}
	a.shift, a.looked, a.resuming = scene.Point{}, false, false
	if before := a.history.newest(); before != nil {
		a.gaze.SetPeriod(f.Taken - a.now)
		moved := a.carry(a.place, before, &now)
		a.place, a.shift = moved, scene.Point{X: moved.X - a.place.X, Y: moved.Y - a.place.Y}
	}
	a.now = f.Taken
	return a.history.add(now)
}

// Act has the brain see the newest frame, unless a lesson has made it, steers the
// head, and returns what was seen. An error is the head's, and the sight still holds.
func (a *Agent) Act() (protocol.Sight, error) {
	now := a.look()
	now.told = true
	return now.sight, a.steer(now)
}

// look makes sure that the brain has seen the newest frame, under whatever supervision stands.
func (a *Agent) look() *moment {
	now := a.history.newest()
	if a.looked || a.handOver(now) {
		return now
	}
	var standing brain.Supervision
	switch {
	case a.learning.covers(a.now):
		standing = brain.KeepLearning(a.learning.label)
	case a.goal != "":
		standing = brain.LookFor(a.goal)
	case a.favourite.covers(a.now):
		standing = brain.LookFor(a.favourite.label)
	}
	attended := a.sight.Label
	_ = a.see(standing) // its label was checked when it was set, and a full brain ends the lease
	isWanted := attended != "" && (standing.Label == "" || standing.Label == string(attended))
	if now.followsPause && isWanted && a.sight.Label != attended {
		a.regain(string(attended), standing)
	}
	return now
}

// loseSight makes the agent claim nothing until it next looks.
func (a *Agent) loseSight() {
	a.sight.Thing, a.sight.Others = protocol.Thing{}, nil
	a.gaze.Forget()
}

// see ticks the brain on the newest frame.
func (a *Agent) see(s brain.Supervision) error {
	now := a.history.newest()
	p, err := a.memory.Brain.See(brain.Input{Frame: a.forBrain(now), Shift: a.shift, Supervision: s})
	if err != nil {
		return err
	}
	a.shift, a.looked = scene.Point{}, true
	a.sight = protocol.Sight{Frame: p.Frame, Thing: told(p.Thing), Others: a.others(p.Others), Pose: now.sight.Pose}
	if !now.told { // a teacher who names this frame means what was said of it
		now.sight = a.sight
	}
	if p.Label != "" {
		a.place = p.Box.Centre()
	}
	a.remember(now.frame, p)
	return roomFor(p)
}

// roomFor returns an error if the brain had no room for a lesson.
func roomFor(p brain.Percept) error {
	if p.Full {
		return errors.New("the brain has no room for another view of that")
	}
	return nil
}

func told(t brain.Thing) protocol.Thing {
	const least = 0.01 // so that a thing always has one
	if t.Label != "" {
		t.Confidence = max(t.Confidence, least)
	}
	return protocol.Thing{Label: protocol.Label(t.Label), Box: t.Box, Confidence: scene.Round(t.Confidence)}
}

// others returns a list that a sight may keep. Other goroutines read it, so its memory is
// never reused; it is cut from a block that lasts for many frames.
func (a *Agent) others(things []brain.Thing) []protocol.Thing {
	const block = 1024
	if len(things) == 0 {
		return nil
	} else if len(a.unused) < len(things) {
		a.unused = make([]protocol.Thing, block)
	}
	list := a.unused[:len(things):len(things)]
	for i, t := range things {
		list[i] = told(t)
	}
	a.unused = a.unused[len(things):]
	return list
}

// remember notes what a frame has taught.
func (a *Agent) remember(f *scene.Frame, p brain.Percept) {
	if p.Full {
		a.learning.full, a.learning.revoked = true, true
	}
	if p.SelfTaught {
		a.selfTaught++
	}
	if p.Taught != (scene.Box{}) {
		a.revision++
		a.memory.Album.Add(f, p.Label, p.Taught, p.Novel)
	}
}

func (a *Agent) lens(m *moment) scene.Lens { return a.gaze.Calibration().Lens(m.frame.Aspect()) }

// carry returns where a point of one frame is in another, if only the head has moved.
func (a *Agent) carry(p scene.Point, from, to *moment) scene.Point {
	if from.sight.Pose == to.sight.Pose {
		return p
	}
	return a.lens(to).Project(to.sight.Pose, a.lens(from).Bearing(from.sight.Pose, p))
}
