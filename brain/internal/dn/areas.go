package dn

import (
	"time"

	"wwn/scene"
)

// X is the sensory end.
type X struct {
	Frame *scene.Frame
	// Past marks a remembered frame, which must leave attention as it is.
	Past bool
	// Budget is the work that Y may do on the frame.
	Budget int
}

// Y is the response of the area inside the skull.
type Y struct {
	// Layout says what LM and SM stand for.
	Layout interface {
		Box(tm int, lm, sm []float32) scene.Box
	}
	Votes []Vote
	// Track is a number from 1 that stays with the thing that the votes are for. It is 0 if Y keeps no tracks.
	Track int
	// Lessons are the views that long-term weights have learned from a teacher.
	Lessons []Lesson
	// Doubts are about the thing, if its name is new.
	Doubts Doubts
	// Unsure is set if TM alone was being taught, and Y was not sure enough of the thing's place to learn it.
	Unsure bool
	// Favoured is a TM neuron that earlier votes speak for, or None. It wins if it has any vote now.
	Favoured int
	// Full is set if a lesson was not learned because no neuron was free.
	Full bool
	// SelfTaught is set if long-term weights have learned without a teacher.
	SelfTaught bool
	// Others holds the responses to other things in view, which are not attended.
	Others []Y
}

// Lesson is one view that Y has learned from a teacher.
type Lesson struct {
	Box scene.Box
	// IsNew is set if a neuron left the initial state for it.
	IsNew bool
	// IsHeld is set if the box was Y's own answer.
	IsHeld bool
	// View is the id of the neuron that learned it. It is 0 if Y's neurons have none.
	View int
	// Merger is what made room for it, if anything did.
	Merger Merger
}

// Merger says that two views have become one, by their ids.
type Merger struct{ Gone, Into int }

// Views counts the neurons that drive one TM neuron.
type Views struct {
	// FromTeacher and SelfTaught are how many are of each origin.
	FromTeacher, SelfTaught int
	// Newest is the highest id among them. It is 0 if Y's neurons have none.
	Newest int
}

// Doubts are the reasons why a thing may not be found again as it was taught.
type Doubts struct {
	// TakenFor is the TM neuron that the thing would have been claimed as, or None.
	TakenFor int
	// IsSmall and IsPlain say that it has too few pixels, or too little in them that its surroundings lack.
	IsSmall, IsPlain bool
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
	// Type is the TM neuron that fires.
	Type int
	// Box holds LM as its centre and SM as its size.
	Box scene.Box
	// Teach makes the firing Y neurons learn this Z. Without it, what is imposed is only a goal.
	Teach bool
	// Held says that the box of a lesson was once Y's own answer, under "keep learning".
	Held bool
	// Unheeded keeps even a short-term neuron from learning what is emergent.
	Unheeded bool
	// Shift is how far the head's own turn has moved the picture since the last frame.
	Shift scene.Point
	// Turned is set if Shift is large.
	Turned bool
	// Confirmed is when the last frame was taken in which Y bore out the emergent motors.
	Confirmed time.Duration
}

// Vote is a firing Y neuron as Z receives it.
type Vote struct {
	// Response is the neuron's response after top-k competition.
	Response float32
	// Match is the neuron's bottom-up match, from 0 to 1.
	Match float32
	// TM, LM and SM are the neuron's weights to each motor.
	TM, LM, SM Weights
}
