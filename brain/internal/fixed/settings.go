package fixed

import (
	"errors"
	"fmt"
	"slices"
)

// These limits on a network are some fifteen times the paper's sizes.
const (
	mostNeurons = 100_000
	mostWeights = 60_000_000
)

// Settings are the sizes and thresholds that a fixed Y is born with. Lengths are in pixels of X.
type Settings struct {
	// Fovea is the side of the square in the middle of a frame that X covers, over the frame's shorter side.
	Fovea float64 `toml:"fovea" cbor:"fovea" validate:"min=0.05,max=1"`
	// Side is the width and height of X.
	Side int `toml:"side" cbor:"side" validate:"min=8,max=128"`
	// Fields has the side of the receptive fields of each area.
	Fields []int `toml:"fields" cbor:"fields" validate:"min=1,max=16,dive,min=2,max=128"`
	// Depth is the number of neurons at each place.
	Depth int `toml:"depth" cbor:"depth" validate:"min=1,max=64"`
	// Smallest and Largest are the scales of SM's first and last neuron.
	Smallest int `toml:"smallest" cbor:"smallest" validate:"min=2,max=128"`
	Largest  int `toml:"largest" cbor:"largest" validate:"min=2,max=128"`

	// K is the number of neurons that may fire in each area.
	K int `toml:"k" cbor:"k" validate:"min=1,max=64"`
	// FireAbove is 1 - epsilon 2, the pre-response that a learning-state neuron needs.
	FireAbove float32 `toml:"fire_above" cbor:"fire_above" validate:"min=0,max=1"`
	// RecruitAbove is 1 - epsilon 1, the match that an initial-state neuron needs.
	RecruitAbove float32 `toml:"recruit_above" cbor:"recruit_above" validate:"min=0,max=1"`
	// NovelBelow is the best pre-response in an area under which it recruits.
	NovelBelow float32 `toml:"novel_below" cbor:"novel_below" validate:"min=0,max=1"`
	// Release is p0, the share of a neighbourhood that must have learned before a place is released.
	Release float64 `toml:"release" cbor:"release" validate:"min=0,max=0.1"`
	// TeachingAlpha is alpha during a lesson.
	TeachingAlpha float32 `toml:"teaching_alpha" cbor:"teaching_alpha" validate:"min=0,max=0.9"`

	// The rest are extensions, and off at zero.

	// TeachingK is K during a lesson. Fewer learners keep to narrower cases.
	TeachingK int `toml:"teaching_k" cbor:"teaching_k" validate:"min=0,max=64"`
	// Pacing is the fewest lessons over which an area may spend all its neurons, so that early objects do not take them all.
	Pacing int `toml:"pacing" cbor:"pacing" validate:"min=0,max=100000000"`
	// WeighVotes makes a sure, well-matched neuron with a small field count for more.
	WeighVotes bool `toml:"weigh_votes" cbor:"weigh_votes"`
	// JointMotors makes neurons learn how place and scale go together, and Z track both.
	JointMotors bool `toml:"joint_motors" cbor:"joint_motors"`
	// TypeTrace makes TM weigh up its recent votes, and Y hear less of its last answer.
	TypeTrace bool `toml:"type_trace" cbor:"type_trace"`
}

// Defaults returns the paper's sizes, with thresholds that work where it gives none.
func Defaults() Settings {
	return Settings{
		Fovea:         1,
		Side:          32,
		Fields:        []int{7, 11, 15, 19},
		Depth:         3,
		Smallest:      16,
		Largest:       26,
		K:             4,
		FireAbove:     0.45,
		RecruitAbove:  0.5,
		NovelBelow:    0.7,
		Release:       0.05,
		TeachingAlpha: 0.15,
	}
}

// Extended returns the settings with every extension on, for a course of the given lessons in an epoch.
func (s Settings) Extended(lessons int) Settings {
	s.TeachingK = 1
	s.WeighVotes = true
	s.JointMotors = true
	s.TypeTrace = true
	s.Pacing = 3 * lessons
	s.NovelBelow = 0.75 // Pacing makes this higher threshold affordable.
	return s
}

// Check reports whether the sizes fit together.
func (s Settings) Check() error {
	if !s.inRange() {
		return errors.New("a size is missing or out of range")
	}
	if s.Side%4 != 0 {
		return fmt.Errorf("side is %d, and must be a multiple of 4", s.Side)
	}
	if s.Smallest > s.Largest || max(s.Largest, slices.Max(s.Fields)) > s.Side {
		return fmt.Errorf("smallest, largest and side must rise in that order, and no field may exceed side, %d", s.Side)
	}
	weights, neurons := 0, 0
	for _, field := range s.Fields {
		across := s.Side - field + 1
		inArea := across * across * s.Depth
		weightsEach := channels*field*field + s.places()*s.places() + s.scales()
		neurons += inArea
		weights += inArea * weightsEach
	}
	if weights > mostWeights || neurons > mostNeurons {
		return fmt.Errorf("these sizes make %d neurons with %d weights, and the most is %d with %d",
			neurons, weights, mostNeurons, mostWeights)
	}
	return nil
}

// inRange reports whether each size is usable by itself. A value that is not a number fails.
func (s *Settings) inRange() bool {
	return len(s.Fields) > 0 &&
		min(slices.Min(s.Fields), s.Depth, s.Smallest, s.K) >= 1 &&
		min(s.TeachingK, s.Pacing) >= 0 &&
		max(s.Side, s.Depth, s.K, s.TeachingK, len(s.Fields)) <= 128 &&
		s.FireAbove >= 0 &&
		s.Fovea > 0 && s.Fovea <= 1
}

// places returns the number of LM neurons along one side.
func (s *Settings) places() int { return s.Side - s.Smallest + 1 }

// scales returns the number of SM neurons.
func (s *Settings) scales() int { return s.Largest - s.Smallest + 1 }
