package brain

import (
	"errors"
	"fmt"
	"slices"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

// MostLabels is the number of names that a brain can hold.
const MostLabels = 250

// Motors is a set of motor ends.
type Motors uint8

// The motor ends.
const (
	TM Motors = 1 << iota // The type motor says what.
	LM                    // The location motor says where.
	SM                    // The scale motor says how large.
)

// Supervision is what a teacher imposes on Z. The zero value is free viewing.
type Supervision struct {
	Imposed Motors
	Label   string    // Label is for TM. The empty one is the paper's concept B, no object.
	Box     scene.Box // Box gives its centre to LM, and its size to SM.
	// Teach makes this a lesson. Otherwise it is a goal, which steers attention and teaches nothing.
	Teach bool
	// Held says that a lesson's box was once the brain's own, as [Lesson] tells, so that it is trusted no more than it was then.
	Held bool
}

// ThisIs teaches the name, place and size of a thing. With an empty label it
// teaches that what is in the box is nothing of interest.
func ThisIs(label string, box scene.Box) Supervision {
	return Supervision{Imposed: TM | LM | SM, Label: label, Box: box, Teach: true}
}

// NothingHere teaches that nothing in the frame is of interest.
func NothingHere() Supervision { return Supervision{Imposed: TM, Teach: true} }

// KeepLearning teaches a known thing wherever the brain has hold of it.
func KeepLearning(label string) Supervision {
	return Supervision{Imposed: TM, Label: label, Teach: true}
}

// LookFor is the paper's type-goal mode.
func LookFor(label string) Supervision { return Supervision{Imposed: TM, Label: label} }

// WhatIsAt is the paper's location-goal mode.
func WhatIsAt(p scene.Point) Supervision { return Supervision{Imposed: LM, Box: scene.Around(p, 0, 0)} }

// Check returns the reason why the brain would refuse a supervision of the given frame, if there is one.
func (b *Brain) Check(f *scene.Frame, s Supervision) error {
	if f != nil {
		if err := f.Check(); err != nil {
			return err
		}
	}
	isBoxLesson := s.Teach && s.Imposed == TM|LM|SM
	isKnown := slices.Contains(b.labels, s.Label)
	switch {
	case !s.Box.IsFinite():
		return errors.New("the box has a side or a place that is not a number")
	case s.Teach && b.parameters.Learning == FromNothing:
		return errors.New("learning is switched off")
	case s.Teach && !isBoxLesson && s.Imposed != TM:
		return errors.New("a lesson imposes TM alone, or all three motors")
	case s.Imposed&TM != 0 && !isKnown && !isBoxLesson:
		return fmt.Errorf("%q has not been taught", s.Label)
	case isBoxLesson && !isKnown && len(b.labels) > MostLabels:
		return fmt.Errorf("the brain is full: it holds %d names", MostLabels)
	case s.Imposed&LM != 0 && !s.Teach && !scene.Whole.Contains(s.Box.Centre()):
		return errors.New("the point is outside the picture")
	case s.Imposed&SM != 0 && !(s.Box.W > 0 && s.Box.H > 0):
		return errors.New("the box is empty")
	case isBoxLesson && f != nil:
		return b.y.Check(f, s.Box, slices.Index(b.labels, s.Label))
	}
	return nil
}

// impose returns z with the supervised motors overwritten. A new name gains its TM neuron here.
func (b *Brain) impose(z dn.Z, s Supervision) dn.Z {
	z.Teach, z.Held = s.Teach, s.Held && s.Imposed == TM|LM|SM
	z.Unheeded = b.parameters.Learning == FromLessons || b.parameters.Learning == FromNothing
	if s.Imposed&TM != 0 {
		if !slices.Contains(b.labels, s.Label) {
			b.labels = append(b.labels, s.Label)
		}
		z.TM, z.Type = dn.Imposed, slices.Index(b.labels, s.Label)
	}
	if s.Imposed&LM != 0 {
		z.LM, z.Box = dn.Imposed, scene.Around(s.Box.Centre(), z.Box.W, z.Box.H)
	}
	if s.Imposed&SM != 0 {
		z.SM, z.Box = dn.Imposed, scene.Around(z.Box.Centre(), s.Box.W, s.Box.H)
	}
	return z
}
