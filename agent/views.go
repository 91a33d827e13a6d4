package agent

import (
	"fmt"

	"wwn/teacher/protocol"
)

// Views implements [protocol.Handler].
func (h handler) Views(c *protocol.Call) error {
	views, err := h.memory.Brain.Snapshot().Views(string(c.Label))
	for _, v := range views {
		c.Result.Views = append(c.Result.Views, protocol.View{ID: v.ID, SelfTaught: v.SelfTaught})
	}
	return err
}

// respondWithViews responds with a picture of each view that a call lists, leaving out any that has gone meanwhile.
func (e *Engine) respondWithViews(c *protocol.Call) error {
	memory := e.memory.Snapshot()
	return e.respondWithPictures(c, func() (pictures []protocol.Picture, _ error) {
		for _, id := range c.Views {
			if jpeg, label, err := memory.ViewPicture(id); err == nil {
				pictures = append(pictures, protocol.Picture{Title: label, View: id, Image: jpeg})
			}
		}
		return pictures, nil
	})
}

// RemoveView implements [protocol.Handler].
func (h handler) RemoveView(c *protocol.Call) error { return h.changeView(c, "removing", "") }

// MoveView implements [protocol.Handler].
func (h handler) MoveView(c *protocol.Call) error {
	if err := c.To.CheckNew(h.memory.Brain.Labels()); err != nil {
		return err
	}
	return h.changeView(c, "moving", string(c.To))
}

// changeView gives a call's view another name, or removes it if that is empty.
// Whatever is followed under its old name is let go, since that view may be all that it was found by.
func (e *Engine) changeView(c *protocol.Call, doing, to string) error {
	changed, from, err := e.memory.Snapshot().WithViewAs(c.View, to)
	if err != nil {
		return err
	}
	if c.Label != "" && string(c.Label) != from {
		return fmt.Errorf("view %d is of %q, and not of %q", c.View, from, c.Label)
	}
	return e.undoably(c.Teacher, doing+" a view of “"+from+"”", renaming{from: to}, func() error {
		return e.edit(changed, renaming{from: from})
	})
}
