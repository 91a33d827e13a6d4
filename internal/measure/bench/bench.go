// Package bench times the robot's step on this machine, on frames of the simulated room.
package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"wwn/agent"
	"wwn/brain"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// Clip is frames that have been drawn beforehand, so that drawing them is not timed.
type Clip struct {
	Label  protocol.Label // Label is that of the one thing in it, if there is one.
	frames []scene.Frame
	boxes  []scene.Box
}

// Studio films clips, and has a robot watch them.
type Studio struct {
	Engine        *agent.Engine
	Budget        float64
	room          *sim.Room
	width, height int
	number        int64
}

// NewStudio returns one whose robot is newborn, with the given budget.
func NewStudio(width, height int, budget float64) (*Studio, error) {
	settings := brain.Defaults()
	settings.Budget = budget
	// Photos are encoded on other goroutines, as a live robot's are, and nothing here waits for them.
	background := func(work, done func()) {
		go work()
		done()
	}
	engine, err := agent.New(agent.Options{Brain: settings, Background: background})
	return &Studio{Engine: engine, Budget: budget, room: sim.NewRoom(sim.UsualSeed), width: width, height: height}, err
}

// NewLiveStudio returns one whose robot has the budget that a live one would, with some settings and frames a second.
func NewLiveStudio(width, height int, s brain.Settings, rate float64) (*Studio, error) {
	return NewStudio(width, height, agent.WithBudget(s, rate).Budget)
}

// Film draws a clip of the given toy, or with a negative one of the empty room. It takes every fifth frame, so that the toy moves, grows and rolls.
func (s *Studio) Film(ctx context.Context, toy, frames int) (*Clip, error) {
	const apart = 5
	c := &Clip{frames: make([]scene.Frame, frames), boxes: make([]scene.Box, frames)}
	s.room.Stock()
	if toy >= 0 {
		s.room.Stock(sim.NewToy(uint64(toy)))
		c.Label = protocol.Label(s.room.Things[0].Label)
	}
	rig := sim.NewRig(s.room, sim.Usual(s.width, s.height), sim.Unpaced)
	for i := range c.frames {
		for range apart - 1 {
			rig.Skip(&c.frames[i])
		}
		if err := rig.Read(ctx, &c.frames[i]); err != nil {
			return nil, err
		}
		for _, thing := range s.room.Things {
			c.boxes[i], _, _ = rig.Truth(thing, c.frames[i].Number)
		}
	}
	return c, nil
}

// Step takes the robot's step on the next frame of a clip, which plays to and fro, with a lesson if it is to teach.
func (s *Studio) Step(c *Clip, teach bool) (sight protocol.Sight, took time.Duration, err error) {
	i := int(s.number) % (2 * len(c.frames))
	i = min(i, 2*len(c.frames)-1-i)
	c.frames[i].Number, c.frames[i].Taken = s.number, sim.TimeOf(s.number)
	s.number++
	began := time.Now()
	_, err = s.Engine.Receive(&c.frames[i]) // No frame is kept but the newest, so the clip's own can be lent.
	if teach && err == nil {
		err = s.Engine.Teach(string(c.Label), c.boxes[i])
	}
	sight, _ = s.Engine.Act() // There is no head to fail.
	return sight, time.Since(began), err
}

// Times are those of some steps.
type Times []time.Duration

// Mean returns the mean.
func (t Times) Mean() (sum time.Duration) {
	for _, d := range t {
		sum += d
	}
	return sum / time.Duration(len(t))
}

// Slowest returns the time that the slowest 1% take at least.
func (t Times) Slowest() time.Duration { return slices.Sorted(slices.Values(t))[len(t)*99/100] }

// Ticks are the times of each kind of step.
type Ticks struct{ Teaching, Following, Searching Times }

// All returns them together.
func (t Ticks) All() Times { return slices.Concat(t.Teaching, t.Following, t.Searching) }

// Run teaches some toys in turn. After each, the robot follows it, and then searches an empty room.
// Between, if it is not nil, is called after each step.
func (s *Studio) Run(ctx context.Context, toys int, between func()) (t Ticks, err error) {
	const frames, lessons, follows, searches = 10, 20, 40, 10
	empty, err := s.Film(ctx, -1, 2)
	for toy := 0; toy < toys && err == nil; toy++ {
		var c *Clip
		c, err = s.Film(ctx, toy, frames)
		if err != nil {
			break
		}
		for _, turn := range []struct {
			times *Times
			clip  *Clip
			steps int
		}{{&t.Teaching, c, lessons}, {&t.Following, c, follows}, {&t.Searching, empty, searches}} {
			for range turn.steps {
				sight, took, refused := s.Step(turn.clip, turn.times == &t.Teaching)
				*turn.times = append(*turn.times, took)
				err = errors.Join(err, refused)
				if sight.Label != turn.clip.Label && turn.clip == c {
					return t, fmt.Errorf("the robot took %q for %q, so its times would mean nothing", c.Label, sight.Label)
				}
				if between != nil {
					between()
				}
			}
		}
	}
	return t, err
}
