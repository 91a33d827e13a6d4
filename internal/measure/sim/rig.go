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
	room      *Room
	pace      Pace
	sensor    *sensor
	metronome sensors.Metronome
	rng       *rand.Rand

	mu    sync.Mutex
	began time.Time
	// arrived is the time at which the newest frame arrived. It is atomic because Now reads it without the lock.
	arrived   atomic.Int64
	mount     mount
	nextFrame int64
	// recentViews is a ring buffer of the latest frames' views, indexed by frame number.
	recentViews [10 * Rate]view
}

// NewRig returns a rig whose servos are not powered yet.
func NewRig(room *Room, h Hardware, pace Pace) *Rig {
	r := &Rig{Hardware: h, room: room, pace: pace, sensor: newSensor(h), rng: rand.New(rand.NewPCG(2, 2)), began: time.Now()}
	r.mount.servos[tiltServo].motor = -h.Droop
	return r
}

// Now returns the room's time. On an unpaced rig, time stands at the newest frame's arrival.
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
	r.Right(f) // The flip that rights a mounted camera's frame also turns an upright frame as the mounting does.
	if r.pace == Unpaced {
		return ctx.Err()
	}
	return sensors.Sleep(ctx, r.arrival()-r.Now())
}

// Skip numbers and times the next frame, and draws nothing.
func (r *Rig) Skip(f *scene.Frame) { r.advance(f) }

// advance numbers and times the next frame, and returns the views at the ends of its exposure.
func (r *Rig) advance(f *scene.Frame) (from, to view) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pace == RealTime {
		// A camera does not wait for a slow reader, so the frames that were missed are skipped.
		newest := int64((r.Now() - r.Latency) * time.Duration(r.Rate) / time.Second)
		r.nextFrame = max(r.nextFrame, newest)
	}
	middle := r.TimeOf(r.nextFrame)
	exposure := min(r.Exposure, r.TimeOf(1))
	from = r.advanceTo(middle - exposure/2)
	r.recentViews[r.nextFrame%int64(len(r.recentViews))] = r.advanceTo(middle)
	to = r.advanceTo(middle + exposure/2)

	jitter := time.Duration((2*r.rng.Float64() - 1) * float64(r.Jitter))
	earliest := r.arrival() + time.Millisecond // Frames arrive in order, whatever the jitter.
	r.arrived.Store(int64(max(middle+r.Latency+jitter, earliest)))
	f.Number = r.nextFrame
	f.Taken = r.metronome.Even(r.arrival())
	r.nextFrame++
	return from, to
}

// advanceTo runs the servos up to a time, and returns the view then.
func (r *Rig) advanceTo(at time.Duration) view { return r.view(r.mount.advance(at), at) }

// Close implements [sensors.Feed].
func (r *Rig) Close() error { return nil }

// Pulse implements [effectors.Servos], on channels 0 and 1.
func (r *Rig) Pulse(channel int, length effectors.Microseconds) error {
	r.send(channel, servoCommand{target: angleOf(length), powered: true})
	return nil
}

// Release implements [effectors.Servos].
func (r *Rig) Release(channels ...int) error {
	for _, channel := range channels {
		r.send(channel, servoCommand{})
	}
	return nil
}

// send queues a command for the servo on a channel, if there is one that works.
func (r *Rig) send(channel int, command servoCommand) {
	r.mu.Lock()
	defer r.mu.Unlock()
	index := channel
	if r.Swapped {
		index = 1 - channel
	}
	if index < 0 || index >= len(r.Dead) || r.Dead[index] {
		return
	}
	command.at = r.Now()
	servo := &r.mount.servos[index]
	servo.pending = append(servo.pending, command)
	if index == tiltServo {
		servo.sagSpeed = tiltSagSpeed
	}
}

// Truth returns where a thing was in one of the last 300 frames, and the head's true pose then.
func (r *Rig) Truth(thing *Thing, frame int64) (box scene.Box, pose scene.Pose, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if frame < 0 || frame >= r.nextFrame {
		return box, pose, false
	}
	then := r.recentViews[frame%int64(len(r.recentViews))]
	if then.at != r.TimeOf(frame) || then.width == 0 {
		return box, pose, false // The frame was skipped, or a later one has taken its place.
	}
	return r.mounted(then.box(thing)), then.pose, true
}

// Seen returns where a thing is in a frame of the usual hardware, whose head has the given pose.
func (t *Thing) Seen(frame int64, pose scene.Pose, width, height int) scene.Box {
	return Usual(width, height).view(pose, TimeOf(frame)).box(t)
}
