package agent

import (
	"slices"

	"wwn/agent/store"
)

// orders returns what the agent has been told to do until further notice.
func (r *Robot) orders() store.Orders {
	a := r.Agent
	o := store.Orders{Goal: a.goal, Paused: r.paused, NotFollowing: a.notFollowing, Held: a.held != nil}
	if o.Held {
		o.Pose = *a.held
	}
	return o
}

// resumeOrders takes up the orders that stood when the robot last ran.
func (r *Robot) resumeOrders() {
	if r.File == nil {
		return
	}
	a := r.Agent
	o, err := r.File.ReadOrders()
	r.report("orders", err)
	a.notFollowing, r.paused = o.NotFollowing, o.Paused
	if o.Held && a.gaze.Head().Moves() {
		a.held = &o.Pose
	}
	if slices.Contains(a.memory.Brain.Labels(), o.Goal) {
		_ = a.lookFor(o.Goal) // It is a known name, so it is not refused.
	}
	r.savedOrders = r.orders()
}

// saveOrders starts writing the orders, if they have changed and the last write is done.
func (r *Robot) saveOrders() {
	orders := r.orders()
	if r.File == nil || r.savingOrders != nil || orders == r.savedOrders {
		return
	}
	done := make(chan func() error, 1)
	r.savingOrders = done
	go func() {
		err := r.File.SaveOrders(orders)
		done <- func() error { return r.endSaveOrders(orders, err) }
	}()
}

// endSaveOrders notes how a write ended, and starts the next if the orders have changed meanwhile.
func (r *Robot) endSaveOrders(written store.Orders, err error) error {
	r.savingOrders = nil
	r.report("orders", err)
	if err == nil {
		r.savedOrders = written
		r.saveOrders()
	}
	return err
}

// saveLastOrders returns once the orders are on disk, or could not be put there.
func (r *Robot) saveLastOrders() (err error) {
	r.saveOrders()
	for r.savingOrders != nil {
		end := <-r.savingOrders
		err = end()
	}
	return err
}
