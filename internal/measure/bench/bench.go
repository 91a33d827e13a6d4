// Package bench times an engine's ticks on this machine, on frames of the simulated room.
package bench

import (
	"context"
	"fmt"
	"time"

	"wwn/agent"
	"wwn/brain"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// NoToy stands for an empty room, where a toy's seed is asked for.
const NoToy = -1

// Clip is a short video that has been drawn beforehand, so that drawing it is not timed.
type Clip struct {
	Label  protocol.Label // Label is the name of the toy in the clip, or empty if it has none.
	frames []scene.Frame
	boxes  []scene.Box // These are the toy's true boxes, one for each frame.
}

// Harness draws clips of generated toys, and times an engine that watches them.
type Harness struct {
	Engine *agent.Engine
	// Budget is the work that the engine may do in a tick, as a multiple of the usual.
	Budget        float64
	room          *sim.Room
	width, height int
	nextNumber    int64 // Frames are numbered on from one clip to the next.
}

// New returns a harness whose engine has learned nothing, and has the given budget.
func New(width, height int, budget float64) (*Harness, error) {
	settings := brain.Defaults()
	settings.Budget = budget
	// The only slow work here is encoding a lesson's photo, which a live robot leaves out of its tick too.
	// Nothing follows from that work, and whoever needs the photo waits for it, so it can count as done at once.
	background := func(work, done func()) {
		go work()
		done()
	}
	engine, err := agent.New(agent.Options{Brain: settings, Background: background})
	return &Harness{Engine: engine, Budget: budget, room: sim.NewRoom(sim.UsualSeed), width: width, height: height}, err
}

// NewAsLive returns a harness with the budget that a live robot would have, given its settings and its camera's frames a second.
func NewAsLive(width, height int, s brain.Settings, rate float64) (*Harness, error) {
	return New(width, height, agent.WithBudget(s, rate).Budget)
}

// Film draws a clip of the toy that a seed generates, or of the empty room for NoToy.
func (h *Harness) Film(ctx context.Context, toySeed, frames int) (*Clip, error) {
	const stride = 5 // Only every fifth frame is drawn, so that even in a short clip the toy moves, grows and rolls.
	clip := &Clip{frames: make([]scene.Frame, frames), boxes: make([]scene.Box, frames)}
	var toy *sim.Thing
	if toySeed == NoToy {
		h.room.SetThings()
	} else {
		toy = sim.NewToy(uint64(toySeed))
		h.room.SetThings(toy)
		clip.Label = protocol.Label(toy.Label)
	}
	camera := sim.NewRig(h.room, sim.Usual(h.width, h.height), sim.Unpaced)
	for i := range clip.frames {
		frame := &clip.frames[i]
		for range stride - 1 {
			camera.Skip(frame)
		}
		if err := camera.Read(ctx, frame); err != nil {
			return nil, err
		}
		if toy != nil {
			clip.boxes[i], _, _ = camera.Truth(toy, frame.Number)
		}
	}
	return clip, nil
}

// indexOf returns which of the clip's frames shows at a frame number. The clip plays forwards and backwards in turn.
func (c *Clip) indexOf(number int64) int {
	roundTrip := 2 * len(c.frames)
	i := int(number) % roundTrip
	return min(i, roundTrip-1-i)
}

// Tick times the engine on the next frame of a clip. If withLesson is set, the engine is also taught the toy's name and box.
func (h *Harness) Tick(clip *Clip, withLesson bool) (sight protocol.Sight, took time.Duration, err error) {
	i := clip.indexOf(h.nextNumber)
	frame := &clip.frames[i]
	frame.Number, frame.Taken = h.nextNumber, sim.TimeOf(h.nextNumber)
	h.nextNumber++

	began := time.Now()
	_, err = h.Engine.Receive(frame) // The engine never writes to a frame, so the clip's own needs no copy.
	if withLesson && err == nil {
		err = h.Engine.Teach(string(clip.Label), clip.boxes[i])
	}
	sight, _ = h.Engine.Act() // Its only error would be a head's, and there is no head.
	return sight, time.Since(began), err
}

// Run times three phases for each of some toys: the engine is taught the toy, follows it, and then searches an empty room.
// It calls afterTick after each tick, unless that is nil.
func (h *Harness) Run(ctx context.Context, toys int, afterTick func()) (times Phases, err error) {
	empty, err := h.Film(ctx, NoToy, 2)
	if err != nil {
		return times, err
	}
	for toySeed := range toys {
		clip, err := h.Film(ctx, toySeed, 10)
		if err != nil {
			return times, err
		}
		phases := []phase{
			{clip: clip, ticks: 20, withLessons: true, times: &times.Teaching},
			{clip: clip, ticks: 40, times: &times.Following},
			{clip: empty, ticks: 10, times: &times.Searching},
		}
		for _, p := range phases {
			if err := h.runPhase(p, afterTick); err != nil {
				return times, err
			}
		}
	}
	return times, nil
}

// phase is a run of ticks on one clip, and where their times go.
type phase struct {
	clip        *Clip
	ticks       int
	withLessons bool
	times       *Times
}

func (h *Harness) runPhase(p phase, afterTick func()) error {
	for range p.ticks {
		sight, took, err := h.Tick(p.clip, p.withLessons)
		if err != nil {
			return err
		}
		if p.clip.Label != "" && sight.Label != p.clip.Label {
			return fmt.Errorf("the robot mistook %q for %q, so its times would mean nothing", p.clip.Label, sight.Label)
		}
		*p.times = append(*p.times, took)
		if afterTick != nil {
			afterTick()
		}
	}
	return nil
}
