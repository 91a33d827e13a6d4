// Package effectors holds pan/tilt heads: gobot drivers that take angles and enforce limits.
package effectors

import (
	"errors"
	"math"
	"time"

	"gobot.io/x/gobot/v2"

	"wwn/scene"
)

// Servos are what moves a head. They trust the pulses that they are given.
type Servos interface {
	// Pulse powers the servo on one channel.
	Pulse(channel int, length Microseconds) error
	// Release stops the pulses on some channels, which leaves their servos limp.
	Release(channels ...int) error
}

const (
	// longestStep is the most time that one move may claim. After a longer pause the head sets off from rest, and does not lunge.
	longestStep = 250 * time.Millisecond
	// wakeEach is the time that a servo gets to itself for its first pulse. That
	// moves it at full speed from wherever it lay, and two at once can brown out a Pi.
	wakeEach = 400 * time.Millisecond
	// refreshEvery is how often an unchanged pulse is sent again, so that a board that has gone is noticed.
	refreshEvery = time.Second

	parkSpeed  scene.Degrees = 90 // a second
	parkStep                 = 20 * time.Millisecond
	parkSettle               = 200 * time.Millisecond
)

// Head is the gobot driver of a pair of servos, and the only way to them.
// Its clock is the caller's, and it powers nothing until it is first turned.
type Head struct {
	name     string
	settings Settings
	servos   Servos
	linkage  linkage

	pulses  [2]Microseconds // that the pan and tilt channels have, or will wake to
	speeds  [2]Microseconds // a second
	awake   int             // how many of them are powered
	used    bool            // the servos have been spoken to
	pulsed  bool            // and have answered
	trouble error           // from the last time
	// When it was last turned, last sent both pulses, and last woke a servo.
	turned, refreshed, woke time.Duration
}

// NewHead returns a head at home. With nil servos it stays there.
func NewHead(s Settings, servos Servos) *Head {
	h := &Head{name: "head", settings: s, servos: servos}
	h.Rewire(Wiring{})
	return h
}

// Name implements [gobot.Driver].
func (h *Head) Name() string { return h.name }

// SetName implements [gobot.Driver].
func (h *Head) SetName(name string) { h.name = name }

// Connection implements [gobot.Driver].
func (h *Head) Connection() gobot.Connection { return nil }

// Start implements [gobot.Driver]. The first Turn wakes the servos.
func (h *Head) Start() error { return nil }

// Halt parks the head at home, and leaves the servos unpowered.
func (h *Head) Halt() error {
	if !h.used {
		return nil
	}
	h.settings.Speed = min(h.settings.Speed, parkSpeed)
	home := h.linkage.pulses(scene.Pose{})
	for h.awake == len(h.pulses) && h.pulses != home {
		if h.Turn(scene.Pose{}, h.turned+parkStep) != nil {
			break // The release is still tried.
		}
		time.Sleep(parkStep)
	}
	time.Sleep(parkSettle)
	err := h.servos.Release(h.settings.Pan.Channel, h.settings.Tilt.Channel)
	if h.awake, h.used = 0, false; !h.pulsed { // the board's absence has been reported, and nothing is left running
		return nil
	}
	return err
}

// Moves reports whether the head has servos.
func (h *Head) Moves() bool { return h.servos != nil }

// Ready reports whether both servos are awake and will turn.
func (h *Head) Ready() bool { return h.awake == len(h.pulses) && h.turned-h.woke >= wakeEach }

// Settings returns those that the head was made with.
func (h *Head) Settings() Settings { return h.settings }

// Pose returns the one that the servos have orders for.
func (h *Head) Pose() scene.Pose { return h.linkage.pose(h.pulses) }

// Nearest returns the pose within the travel limits that is nearest to a given one.
func (h *Head) Nearest(p scene.Pose) scene.Pose { return h.linkage.pose(h.linkage.pulses(p)) }

// Wiring returns how the head takes its servos to move the picture.
func (h *Head) Wiring() Wiring { return h.linkage.Wiring }

// Rewire changes what a pose means, and with that the travel and home. It moves nothing.
func (h *Head) Rewire(w Wiring) {
	h.linkage = newLinkage(h.settings, w)
	if !h.used {
		h.pulses = h.linkage.pulses(scene.Pose{})
	}
}

// Turn moves towards a pose, as far as the limits of travel, speed and
// acceleration allow in the time since the last call. Call it on every frame.
// After a failure the servos wake again, one at a time, where they last were.
func (h *Head) Turn(towards scene.Pose, now time.Duration) error {
	if math.IsNaN(float64(towards.Pan)) || math.IsNaN(float64(towards.Tilt)) {
		return errors.New("the head was given an angle that is not a number")
	}
	if h.linkage.unsafe != nil {
		return h.linkage.unsafe
	}
	if h.servos == nil || h.used && now <= h.turned {
		return h.trouble
	}
	over := now - h.turned
	if over > longestStep {
		over, h.speeds = parkStep, [2]Microseconds{}
	}
	if h.turned = now; !h.Ready() {
		h.wake()
		return h.trouble
	}
	refresh := now-h.refreshed >= refreshEvery
	if refresh {
		h.refreshed = now
	}
	for i, goal := range h.linkage.pulses(towards) {
		if next := h.approach(i, goal, Microseconds(over.Seconds())); (refresh || next != h.pulses[i]) && !h.send(i, next) {
			break
		}
	}
	return h.trouble
}

func (h *Head) wake() {
	if h.awake < len(h.pulses) && (!h.used || h.turned-h.woke >= wakeEach) {
		if h.used, h.woke = true, h.turned; h.send(h.awake, h.pulses[h.awake]) {
			h.awake++
		}
	}
}

// approach returns a servo's next pulse on its way to a goal. It may always stop at once.
func (h *Head) approach(i int, goal, seconds Microseconds) Microseconds {
	top, gain := Microseconds(h.settings.Speed)*h.settings.PerDegree, Microseconds(h.settings.Acceleration)*h.settings.PerDegree*seconds
	from, up, down := h.pulses[i], min(max(h.speeds[i], 0)+gain, top), max(min(h.speeds[i], 0)-gain, -top)
	next := min(max(goal, (from+down*seconds).rounded()), (from + up*seconds).rounded())
	h.speeds[i] = (next - from) / seconds
	return next
}

func (h *Head) send(i int, pulse Microseconds) (ok bool) {
	channels := [...]int{h.settings.Pan.Channel, h.settings.Tilt.Channel}
	if h.trouble = h.servos.Pulse(channels[i], pulse); h.trouble != nil {
		h.awake, h.woke, h.speeds = 0, h.turned, [2]Microseconds{}
		return false
	}
	h.pulses[i], h.pulsed = pulse, true
	return true
}
