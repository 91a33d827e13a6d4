// Package effectors holds pan/tilt heads: gobot drivers that take angles and enforce limits.
package effectors

import (
	"errors"
	"math"
	"time"

	"gobot.io/x/gobot/v2"

	"wwn/scene"
)

// Kind is a make of head.
type Kind string

// The kinds of head.
const (
	None      Kind = "none" // a camera that does not move
	Simulated Kind = "sim"
)

// Settings describe a head.
type Settings struct {
	Kind Kind `toml:"kind" validate:"oneof=none sim"`
	// Travel from home. Pan grows to the right and tilt upwards.
	PanMin  scene.Degrees `toml:"pan_min" validate:"min=-135,max=0"`
	PanMax  scene.Degrees `toml:"pan_max" validate:"min=0,max=135"`
	TiltMin scene.Degrees `toml:"tilt_min" validate:"min=-85,max=0"`
	TiltMax scene.Degrees `toml:"tilt_max" validate:"min=0,max=85"`
	// Speed is the most that either axis is told to turn in a second.
	Speed scene.Degrees `toml:"speed" validate:"min=1,max=600"`
	// Lag is the seconds in which a servo covers two thirds of a small step.
	Lag float64 `toml:"lag" validate:"min=0.001,max=0.5"`
}

// Defaults returns the settings of a robot without servos, with limits that suit hobby ones.
func Defaults() Settings {
	return Settings{Kind: None, PanMin: -70, PanMax: 70, TiltMin: -30, TiltMax: 30, Speed: 240, Lag: 0.04}
}

// Servos are what moves a head. They trust the angles that they are given.
type Servos interface {
	Drive(scene.Pose) error
	// Release leaves the servos unpowered.
	Release() error
}

// longestStep caps the time that one move may claim, so that a pause does not buy a lunge.
const longestStep = 150 * time.Millisecond

// Head is the gobot driver of a pair of servos, and the only way to them.
type Head struct {
	name     string
	settings Settings
	servos   Servos
	pose     scene.Pose
}

// NewHead returns a head at home. With nil servos it stays there.
func NewHead(s Settings, servos Servos) *Head {
	return &Head{name: "head", settings: s, servos: servos}
}

// Name implements [gobot.Driver].
func (h *Head) Name() string { return h.name }

// SetName implements [gobot.Driver].
func (h *Head) SetName(name string) { h.name = name }

// Connection implements [gobot.Driver].
func (h *Head) Connection() gobot.Connection { return nil }

// Start takes the head home.
func (h *Head) Start() error {
	if h.servos == nil {
		return nil
	}
	return h.servos.Drive(h.pose)
}

// Halt leaves the servos unpowered.
func (h *Head) Halt() error {
	if h.servos == nil {
		return nil
	}
	return h.servos.Release()
}

// Moves reports whether the head has servos.
func (h *Head) Moves() bool { return h.servos != nil }

// Lag returns the servos' time constant in seconds.
func (h *Head) Lag() float64 { return h.settings.Lag }

// Turn moves towards a pose, as far as the travel limits and the speed limit
// over the given time allow. It returns the pose that the servos now have orders for.
func (h *Head) Turn(towards scene.Pose, over time.Duration) (scene.Pose, error) {
	if math.IsNaN(float64(towards.Pan)) || math.IsNaN(float64(towards.Tilt)) {
		return h.pose, errors.New("the head was given an angle that is not a number")
	}
	s := h.settings
	most := s.Speed * scene.Degrees(min(max(over, 0), longestStep).Seconds())
	next := scene.Pose{
		Pan:  min(max(towards.Pan, h.pose.Pan-most, s.PanMin), h.pose.Pan+most, s.PanMax),
		Tilt: min(max(towards.Tilt, h.pose.Tilt-most, s.TiltMin), h.pose.Tilt+most, s.TiltMax),
	}
	if h.servos == nil || next == h.pose {
		return h.pose, nil
	}
	if err := h.servos.Drive(next); err != nil {
		return h.pose, err
	}
	h.pose = next
	return next, nil
}
