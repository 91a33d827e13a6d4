package agent

import (
	"errors"
	"time"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/teacher/protocol"
)

// photoSizes are those at which a photograph's thing is taught, as square roots of a share of the frame.
// A photograph says nothing of how large its thing will look to the robot, so it is taught both large and small.
var photoSizes = [...]float64{0.4, 0.15}

// Photo implements [protocol.Handler].
func (h handler) Photo(c *protocol.Call) error {
	if h.memory.Brain.Kind() == brain.Fixed {
		return errors.New("the fixed kind of brain needs a thing at every place, so a photograph cannot teach it")
	}
	if err := c.Label.CheckNew(h.memory.Brain.Labels()); err != nil {
		return err
	}
	picture, err := store.DecodeSmall(c.Picture)
	if err != nil {
		return err
	}
	label := string(c.Label)
	return h.undoably(c.Teacher, "teaching “"+label+"”", renaming{from: label}, func() error {
		for i, size := range photoSizes {
			f, box, err := store.Framed(picture, c.PhotoBox(), size)
			if err != nil {
				return err
			}
			f.Taken = -time.Duration(i+1) * time.Hour // It is of no moment that the robot has seen.
			if err := h.recall(f, brain.ThisIs(label, box), &c.Result); err != nil {
				return err
			}
		}
		return nil
	})
}
