package sim

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"wwn/effectors"
	"wwn/scene"
	"wwn/sensors"
)

// Pace says how a rig's time passes.
type Pace bool

// A rig keeps to the clock, or gives each frame as soon as it is asked for.
const (
	RealTime Pace = true
	Unpaced  Pace = false
)

// Rig is a camera on a pair of servos, in a room. It is a [sensors.Feed] and
// [effectors.Servos], and is safe for concurrent use as those two.
type Rig struct {
	Hardware
	room   *Room
	pace   Pace
	sensor *sensor
	beat   sensors.Metronome
	dice   *rand.Rand

	mu      sync.Mutex
	began   time.Time
	arrived atomic.Int64 // when the newest frame did; Now reads it without the lock
	mount   mount
	next    int64
	shots   [10 * Rate]shot // a ring
}

// NewRig returns a rig whose servos are not powered yet.
func NewRig(room *Room, h Hardware, pace Pace) *Rig {
	r := &Rig{Hardware: h, room: room, pace: pace, sensor: newSensor(h), dice: rand.New(rand.NewPCG(2, 2)), began: time.Now()}
	r.mount.servos[1].motor = -h.Droop
	return r
}

// Now returns the room's time. Unpaced, that stands at the newest frame's arrival.
func (r *Rig) Now() time.Duration {
	if r.pace == RealTime {
		return time.Since(r.began)
	}
	return r.arrival()
}

func (r *Rig) arrival() time.Duration { return time.Duration(r.arrived.Load()) }

// Source implements [sensors.Feed].
func (r *Rig) Source() sensors.Source { return sensors.Simulated }

// Read implements [sensors.Feed].
func (r *Rig) Read(ctx context.Context, f *scene.Frame) error {
	from, to := r.advance(f)
	if err := r.room.wall.update(from.at); err != nil {
		return err
	}
	r.sensor.expose(f, r.room, from, to)
	r.Right(f) // which turns an upright frame as the mounting does
	if r.pace == Unpaced {
		return ctx.Err()
	}
	return sensors.Sleep(ctx, r.arrival()-r.Now())
}

// Skip numbers and times the next frame, and draws nothing.
func (r *Rig) Skip(f *scene.Frame) { r.advance(f) }

// advance numbers and times the next frame, and returns the views at the ends of its exposure.
func (r *Rig) advance(f *scene.Frame) (from, to shot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pace == RealTime { // a camera does not wait for a slow reader
		r.next = max(r.next, int64((r.Now()-r.Latency)*time.Duration(r.Rate)/time.Second))
	}
	at := r.TimeOf(r.next)
	view := func(at time.Duration) shot { return r.shot(r.mount.advance(at), at) }
	exposure := min(r.Exposure, r.TimeOf(1))
	from = view(at - exposure/2)
	r.shots[r.next%int64(len(r.shots))] = view(at)
	to = view(at + exposure/2)
	r.arrived.Store(int64(max(at+r.Latency+time.Duration((2*r.dice.Float64()-1)*float64(r.Jitter)), r.arrival()+time.Millisecond)))
	f.Number, f.Taken = r.next, r.beat.Even(r.arrival())
	r.next++
	return from, to
}

// Close implements [sensors.Feed].
func (r *Rig) Close() error { return nil }

// Pulse implements [effectors.Servos], on channels 0 and 1.
func (r *Rig) Pulse(channel int, length effectors.Microseconds) error {
	r.tell(channel, order{to: angleOf(length), powered: true})
	return nil
}

// Release implements [effectors.Servos].
func (r *Rig) Release(channels ...int) error {
	for _, channel := range channels {
		r.tell(channel, order{})
	}
	return nil
}

func (r *Rig) tell(channel int, o order) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Swapped {
		channel = 1 - channel
	}
	if o.at = r.Now(); channel >= 0 && channel < len(r.Dead) && !r.Dead[channel] {
		s := &r.mount.servos[channel]
		s.orders, s.sags = append(s.orders, o), sagSpeed*scene.Degrees(channel)
	}
}

// Truth returns where a thing was in one of the last 300 frames, and the head's true pose then.
func (r *Rig) Truth(thing *Thing, frame int64) (box scene.Box, pose scene.Pose, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if frame < 0 || frame >= r.next {
		return box, pose, false
	}
	s := r.shots[frame%int64(len(r.shots))]
	if s.at != r.TimeOf(frame) || s.width == 0 {
		return box, pose, false
	}
	return r.mounted(s.box(thing)), s.pose, true
}

// Seen returns where a thing is in a frame of the usual hardware, whose head has the given pose.
func (t *Thing) Seen(frame int64, pose scene.Pose, width, height int) scene.Box {
	return Usual(width, height).shot(pose, TimeOf(frame)).box(t)
}
