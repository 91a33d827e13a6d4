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
	// longestStep is the most time that one move may cover. After a longer pause the head sets off from rest, and does not lunge.
	longestStep = 250 * time.Millisecond
	// wakeInterval is the time that a servo gets to itself for its first pulse. That
	// moves it at full speed from wherever it lay, and two at once can brown out a Pi.
	wakeInterval = 400 * time.Millisecond
	// refreshInterval is how often an unchanged pulse is sent again, so that a board that has gone is noticed.
	// A shorter one notices sooner, and keeps the bus busier.
	refreshInterval = time.Second

	// parkSpeed is the most degrees a second at which Halt turns the head home. More stops sooner, and less gently.
	parkSpeed scene.Degrees = 90
	// shortStep is the time that a move covers while parking, and after a pause. It is one period of the servos' pulses.
	shortStep = 20 * time.Millisecond
	// parkSettle is the time that the servos get to reach home before they go limp. More is surer, and delays the exit.
	parkSettle = 200 * time.Millisecond
)

// Head is the gobot driver of a pair of servos, and the only way to them.
// Its clock is the caller's, and it powers nothing until it is first turned.
type Head struct {
	name     string
	settings Settings
	servos   Servos
	linkage  linkage

	pulses      [2]Microseconds // pulses are what the pan and tilt channels have, or will wake to.
	speeds      [2]Microseconds // speeds are how much each pulse is changing in a second.
	awakeServos int             // awakeServos is how many servos are powered.
	isInUse     bool            // isInUse is set from the first attempt to send a pulse until Halt.
	hasPulsed   bool            // hasPulsed is set once any pulse has reached the board.
	pulseErr    error           // pulseErr is the outcome of the latest attempt to send a pulse.

	lastTurn    time.Duration // lastTurn is when the head was last turned.
	lastRefresh time.Duration // lastRefresh is when both pulses were last sent, changed or not.
	lastWake    time.Duration // lastWake is when a servo was last woken, or a pulse last failed.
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
	if !h.isInUse {
		return nil
	}
	h.park()
	err := h.servos.Release(h.settings.Pan.Channel, h.settings.Tilt.Channel)
	h.awakeServos = 0
	h.isInUse = false
	if !h.hasPulsed { // The board's absence has been reported, and nothing is left running.
		return nil
	}
	return err
}

// park turns the head home slowly, and gives it time to get there. It gives up if a servo is asleep or fails.
func (h *Head) park() {
	usualSpeed := h.settings.Speed
	defer func() { h.settings.Speed = usualSpeed }()
	h.settings.Speed = min(usualSpeed, parkSpeed)
	home := h.linkage.pulses(scene.Pose{})
	for h.allAwake() && h.pulses != home {
		if err := h.Turn(scene.Pose{}, h.lastTurn+shortStep); err != nil {
			break // Halt still tries to release the servos.
		}
		time.Sleep(shortStep)
	}
	time.Sleep(parkSettle)
}

// Moves reports whether the head has servos.
func (h *Head) Moves() bool { return h.servos != nil }

// Ready reports whether both servos are awake and will turn.
func (h *Head) Ready() bool { return h.allAwake() && h.wakeIntervalHasPassed() }

func (h *Head) allAwake() bool { return h.awakeServos == len(h.pulses) }

func (h *Head) wakeIntervalHasPassed() bool { return h.lastTurn-h.lastWake >= wakeInterval }

// Settings returns the settings that the head was made with.
func (h *Head) Settings() Settings { return h.settings }

// Pose returns the pose that the servos have been told to take.
func (h *Head) Pose() scene.Pose { return h.linkage.pose(h.pulses) }

// Nearest returns the pose within the travel limits that is nearest to a given one.
func (h *Head) Nearest(p scene.Pose) scene.Pose { return h.linkage.pose(h.linkage.pulses(p)) }

// Wiring returns how the head takes its servos to move the picture.
func (h *Head) Wiring() Wiring { return h.linkage.Wiring }

// Rewire changes what a pose means, and with that the travel and home. It moves nothing.
func (h *Head) Rewire(w Wiring) {
	h.linkage = newLinkage(h.settings, w)
	if !h.isInUse {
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
	if h.linkage.unsafeErr != nil {
		return h.linkage.unsafeErr
	}
	isRepeat := h.isInUse && now <= h.lastTurn
	if h.servos == nil || isRepeat {
		return h.pulseErr
	}
	elapsed := now - h.lastTurn
	if elapsed > longestStep {
		elapsed = shortStep
		h.speeds = [2]Microseconds{}
	}
	h.lastTurn = now
	if h.Ready() {
		h.move(towards, elapsed)
	} else {
		h.wakeNextServo()
	}
	return h.pulseErr
}

// move takes each servo one step towards a pose. It stops at the first pulse that fails.
func (h *Head) move(towards scene.Pose, elapsed time.Duration) {
	isRefreshDue := h.lastTurn-h.lastRefresh >= refreshInterval
	if isRefreshDue {
		h.lastRefresh = h.lastTurn
	}
	for servo, goal := range h.linkage.pulses(towards) {
		next := h.approach(servo, goal, elapsed)
		if next == h.pulses[servo] && !isRefreshDue {
			continue
		}
		if !h.send(servo, next) {
			return
		}
	}
}

// wakeNextServo powers one more servo, unless the one before it still needs its time alone.
func (h *Head) wakeNextServo() {
	mustWait := h.isInUse && !h.wakeIntervalHasPassed()
	if h.allAwake() || mustWait {
		return
	}
	h.isInUse = true
	h.lastWake = h.lastTurn
	servo := h.awakeServos
	if h.send(servo, h.pulses[servo]) {
		h.awakeServos++
	}
}

// approach returns a servo's next pulse on its way to a goal, and records its speed.
// Only speeding up is limited: a servo may always stop at once.
func (h *Head) approach(servo int, goal Microseconds, elapsed time.Duration) Microseconds {
	seconds := Microseconds(elapsed.Seconds()) // The type only lets it multiply a pulse's speed.
	topSpeed := h.settings.microseconds(h.settings.Speed)
	speedGain := h.settings.microseconds(h.settings.Acceleration) * seconds
	fastestRise := min(max(h.speeds[servo], 0)+speedGain, topSpeed)
	fastestFall := max(min(h.speeds[servo], 0)-speedGain, -topSpeed)

	current := h.pulses[servo]
	shortest := (current + fastestFall*seconds).rounded()
	longest := (current + fastestRise*seconds).rounded()
	next := min(max(goal, shortest), longest)
	h.speeds[servo] = (next - current) / seconds
	return next
}

// send gives a servo a pulse, and reports whether that worked. After a failure both servos count as asleep.
func (h *Head) send(servo int, pulse Microseconds) (ok bool) {
	channels := [...]int{h.settings.Pan.Channel, h.settings.Tilt.Channel}
	h.pulseErr = h.servos.Pulse(channels[servo], pulse)
	if h.pulseErr != nil {
		h.awakeServos = 0
		h.lastWake = h.lastTurn
		h.speeds = [2]Microseconds{}
		return false
	}
	h.pulses[servo] = pulse
	h.hasPulsed = true
	return true
}
