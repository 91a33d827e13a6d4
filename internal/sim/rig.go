package sim

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"wwn/scene"
	"wwn/sensors"
)

// The simulated hardware. The robot is not told these.
const (
	Rate        = 30 // frames a second
	fieldOfView = 62
	latency     = 100 * time.Millisecond
	grain       = 3 // the most that noise adds to or takes from a pixel
)

// Pace says how a rig's time passes.
type Pace bool

// A rig keeps to the clock, or gives each frame as soon as it is asked for.
const (
	RealTime Pace = true
	Unpaced  Pace = false
)

// Rig is a camera on a pair of servos, in a room. It is a [sensors.Feed] and the
// servos of a head, and is safe for concurrent use as those two.
type Rig struct {
	room  *Room
	pace  Pace
	noise []int8

	mu     sync.Mutex
	began  time.Time
	servos servos
	next   int64
	shots  [10 * Rate]shot // a ring
}

// NewRig returns a rig at home whose frames have the given size.
func NewRig(room *Room, width, height int, pace Pace) *Rig {
	r := &Rig{room: room, pace: pace, began: time.Now(), noise: make([]int8, 2*width*height)}
	for i := range r.shots {
		r.shots[i] = newShot(width, height)
	}
	dice := rand.New(rand.NewPCG(1, 1))
	for i := range r.noise {
		r.noise[i] = int8(dice.IntN(grain+1) - dice.IntN(grain+1))
	}
	return r
}

// TimeOf returns when a frame is taken.
func TimeOf(frame int64) time.Duration { return time.Duration(frame) * time.Second / Rate }

// now returns the room's time. Unpaced, that stands at the newest frame's arrival.
func (r *Rig) now() time.Duration {
	if r.pace == RealTime {
		return time.Since(r.began)
	}
	return TimeOf(r.next-1) + latency
}

// Read implements [sensors.Feed].
func (r *Rig) Read(ctx context.Context, f *scene.Frame) error {
	r.mu.Lock()
	if r.pace == RealTime { // a camera does not wait for a slow reader
		r.next = max(r.next, int64((r.now()-latency)*Rate/time.Second))
	}
	f.Number, f.Taken = r.next, TimeOf(r.next)
	s := &r.shots[r.next%int64(len(r.shots))]
	s.at, s.pose = f.Taken, r.servos.advance(f.Taken)
	r.next++
	r.mu.Unlock()

	s.render(f, r.room)
	noise := r.noise[f.Number*7919%int64(len(f.Y)):][:len(f.Y)]
	for i, v := range f.Y {
		f.Y[i] = byte(min(max(int(v)+int(noise[i]), 0), 255))
	}
	if r.pace == Unpaced {
		return ctx.Err()
	}
	return sensors.Sleep(ctx, f.Taken+latency-r.now())
}

// Close implements [sensors.Feed].
func (r *Rig) Close() error { return nil }

// Drive gives the servos an order.
func (r *Rig) Drive(to scene.Pose) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.servos.orders = append(r.servos.orders, order{r.now(), to})
	return nil
}

// Release does nothing, since these servos hold their place without power.
func (r *Rig) Release() error { return nil }

// Truth returns where a thing was in one of the last ten seconds' frames, and the head's true pose then.
func (r *Rig) Truth(thing *Thing, frame int64) (box scene.Box, pose scene.Pose, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if frame < 0 || frame >= r.next {
		return box, pose, false
	}
	s := r.shots[frame%int64(len(r.shots))]
	return s.box(thing), s.pose, s.at == TimeOf(frame)
}

// Seen returns where a thing is in a frame of a rig whose head has the given pose.
func (t *Thing) Seen(frame int64, pose scene.Pose, width, height int) scene.Box {
	s := newShot(width, height)
	s.pose, s.at = pose, TimeOf(frame)
	return s.box(t)
}

// newShot returns an exposure through the rig's lens, from home at time 0.
func newShot(width, height int) shot {
	return shot{lens: scene.NewLens(fieldOfView, float64(width)/float64(height)), width: width, height: height}
}
