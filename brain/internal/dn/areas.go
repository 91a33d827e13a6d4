package dn

import (
	"time"

	"wwn/scene"
)

// X is the sensory end.
type X struct {
	Frame  *scene.Frame
	Past   bool // a remembered frame, which must leave attention as it is
	Budget int  // the work that Y may do on it
}

// Y is the response of the area inside the skull.
type Y struct {
	// Layout says what LM and SM stand for.
	Layout interface {
		Box(tm int, lm, sm []float32) scene.Box
	}
	Votes      []Vote
	Taught     scene.Box // the view that lasting weights have learned; zero if none
	Favoured   int       // a name that earlier votes speak for, which wins if it has any vote now; or None
	Recruited  bool      // a neuron left the initial state
	Full       bool      // a lesson was not learned, for want of a neuron
	SelfTaught bool      // lasting weights have learned without a teacher
	Others     []Y       // the responses to other things in view, which are not attended
}

// None is the TM neuron for "no object of interest", the paper's concept B.
const None = 0

// Drive says what makes a motor fire.
type Drive uint8

// A motor is silent, or fires as Y has made it, or fires as the teacher makes it.
const (
	Silent Drive = iota
	Emergent
	Imposed
)

// Z is the firing of the three motor ends.
type Z struct {
	TM, LM, SM Drive
	Type       int       // TM's neuron
	Box        scene.Box // LM is its centre and SM its size
	// Teach makes the firing Y neurons learn this Z. Without it, what is imposed is only a goal.
	Teach bool
	// Unheeded keeps even a young neuron from learning what is emergent.
	Unheeded bool
	// Shift is how far the head's own turn has moved the picture since the last frame, and Turned whether that is far.
	Shift  scene.Point
	Turned bool
	// Confirmed is when the last frame was taken in which Y bore out the emergent motors.
	Confirmed time.Duration
}

// Vote is a firing Y neuron as Z receives it.
type Vote struct {
	Response   float32 // after top-k
	Match      float32 // bottom-up, from 0 to 1
	TM, LM, SM Weights // the neuron's weights to each motor
}
