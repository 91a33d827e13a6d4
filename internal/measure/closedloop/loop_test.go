package closedloop

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/agent"
	"wwn/agent/gaze"
	"wwn/effectors"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// size is that of the fish's picture, which makes the fish itself 8 degrees wide.
const size = 8 / 0.95

// path is a target's bearing, some seconds after it sets off.
type path func(seconds float64) scene.Pose

func still(p scene.Pose) path { return func(float64) scene.Pose { return p } }

// sine swings 20 degrees to each side at 0.25 Hz.
func sine(t float64) scene.Pose {
	return scene.Pose{Pan: scene.Degrees(20 * math.Sin(2*math.Pi*0.25*t))}
}

// reaches are minimum-jerk moves of 10 to 30 degrees in 0.8 to 1.5 s, with pauses of 0.3 to 1.2 s.
func reaches(seed uint64) path {
	return func(t float64) (at scene.Pose) {
		for dice := rand.New(rand.NewPCG(seed, 0)); ; {
			far, turn := 10+20*dice.Float64(), 2*math.Pi*dice.Float64()
			to := at.Plus(far, scene.Pose{Pan: scene.Degrees(math.Cos(turn)), Tilt: scene.Degrees(math.Sin(turn))})
			if math.Abs(float64(to.Pan)) > 40 || math.Abs(float64(to.Tilt)) > 18 {
				continue
			}
			takes, pause := 0.8+0.7*dice.Float64(), 0.3+0.9*dice.Float64()
			if u := min(t/takes, 1); t < takes+pause {
				return at.Plus(u*u*u*(10-15*u+6*u*u), to.Minus(at))
			}
			at, t = to, t-takes-pause
		}
	}
}

// loop is a robot in a room whose only thing is a fish.
type loop struct {
	testing.TB
	room   *sim.Room
	fish   *sim.Thing
	rig    *sim.Rig
	servos *counted
	head   *effectors.Head
	gaze   *gaze.Gaze
	engine *agent.Engine
	frame  *scene.Frame
	number int64
	sight  protocol.Sight
	// placing is the fish's, apart from its bearing.
	placing sim.Placing
	// teaching leaves the frames to lessons, and the head to the test.
	teaching bool
	// step takes the next frame and steers by it.
	step func()
}

// counted counts the pulses that differ from the last on their channel.
type counted struct {
	effectors.Servos
	last  [2]effectors.Microseconds
	moves int
}

func (c *counted) Pulse(channel int, length effectors.Microseconds) error {
	if c.last[channel] != length {
		c.last[channel], c.moves = length, c.moves+1
	}
	return c.Servos.Pulse(channel, length)
}

func newLoop(t testing.TB, room *sim.Room, h sim.Hardware) *loop {
	return newLoopOn(t, room, h, effectors.Defaults())
}

// newLoopOn is newLoop for a head with the given settings.
func newLoopOn(t testing.TB, room *sim.Room, h sim.Hardware, head effectors.Settings) *loop {
	own := *room
	l := &loop{TB: t, room: &own, frame: &scene.Frame{}, placing: sim.Placing{Size: size}}
	if fish := room.Thing("fish"); fish != nil {
		l.fish = new(*fish)
		own.Things = []*sim.Thing{l.fish}
		l.move(still(scene.Pose{}))
	}
	h.Droop = 20
	l.rig = sim.NewRig(l.room, h, sim.Unpaced)
	l.servos = &counted{Servos: l.rig}
	l.head = effectors.NewHead(head, l.servos)
	l.gaze = gaze.New(l.head, l.rig.Now)
	// The start is wrong in every figure, so that nothing but calibrating can put it right.
	l.gaze.Calibrate(gaze.Calibration{Across: 90, Stretch: 1.3, Latency: 0.4, Lag: 0.15})
	var err error
	l.engine, err = agent.New(agent.Options{Gaze: l.gaze, KeepFrames: agent.KeepFrames})
	require.NoError(t, err)
	l.step = func() {
		require.NoError(t, l.rig.Read(t.Context(), l.frame))
		l.number = l.frame.Number
		l.frame, err = l.engine.Receive(l.frame)
		require.NoError(t, err)
		if !l.teaching {
			l.sight, err = l.engine.Act()
			require.NoError(t, err)
		}
	}
	return l
}

// now is when the newest frame was exposed.
func (l *loop) now() time.Duration { return l.rig.TimeOf(l.number) }

// move sets the fish off on a path, just after the newest frame.
func (l *loop) move(p path) {
	var began time.Duration
	if l.rig != nil {
		began = l.now()
	}
	l.fish.Path = func(t time.Duration) sim.Placing {
		placing := l.placing
		placing.Bearing = p(max(t-began, 0).Seconds())
		return placing
	}
}

// calibrate returns what was measured, and how long that took.
func (l *loop) calibrate() (c gaze.Calibration, took time.Duration, err error) {
	began := l.rig.Now()
	var response protocol.Response
	l.engine.Begin(protocol.Call{Verb: protocol.VerbCalibrate, Respond: func(r protocol.Response) { response = r }})
	for response.Status == "" {
		require.Less(l, l.rig.Now()-began, time.Minute)
		l.step()
	}
	return l.gaze.Calibration(), l.rig.Now() - began, response.Err()
}

// ready calibrates the robot, teaches it the fish with one box, and lets it settle.
func (l *loop) ready() *loop {
	_, _, err := l.calibrate()
	require.NoError(l, err)
	return l.teach()
}

func (l *loop) teach() *loop {
	l.run(1.5)
	box, _, _ := l.rig.Truth(l.fish, l.number)
	require.NoError(l, l.engine.Teach("fish", box))
	l.run(2)
	return l
}

// sample is the truth at one frame.
type sample struct {
	seconds      float64
	head, target scene.Pose
	seen         bool
}

func (s sample) off() float64 { return float64(s.target.Minus(s.head).Length()) }

type trace []sample

func (l *loop) run(seconds float64) (t trace) {
	for began := l.now(); (l.now() - began).Seconds() < seconds; {
		l.step()
		s := sample{seconds: (l.now() - began).Seconds(), seen: l.sight.Label != ""}
		if l.fish != nil {
			_, s.head, _ = l.rig.Truth(l.fish, l.number)
			s.target = l.fish.Path(l.now()).Bearing
		}
		t = append(t, s)
	}
	return t
}

func (l *loop) follow(p path, seconds float64) trace {
	l.move(p)
	return l.run(seconds)
}

func (t trace) after(seconds float64) trace {
	for len(t) > 0 && t[0].seconds < seconds {
		t = t[1:]
	}
	return t
}

func (t trace) rms() (sum float64) {
	for _, s := range t {
		sum += s.off() * s.off()
	}
	return math.Sqrt(sum / float64(len(t)))
}

// settling returns the time from which the head stays within 2 degrees of a target
// that has stepped, and how far it passed the target, as a share of the step.
func (t trace) settling() (seconds, overshoot float64) {
	way := t[0].target.Minus(t[0].head)
	for i, s := range t {
		if s.off() > 2 {
			seconds = t[min(i+1, len(t)-1)].seconds
		}
		past := s.head.Minus(s.target)
		overshoot = max(overshoot, float64((past.Pan*way.Pan+past.Tilt*way.Tilt)/(way.Length()*way.Length())))
	}
	return seconds, overshoot
}

// blind replaces the camera and brain by the true box with a little noise, which is hundreds of times as fast.
func (l *loop) blind(steer func(box scene.Box, taken time.Duration)) *loop {
	dice := rand.New(rand.NewPCG(3, 3))
	l.step = func() {
		before := l.frame.Taken
		l.rig.Skip(l.frame)
		l.number = l.frame.Number
		l.gaze.SetPeriod(l.frame.Taken - before)
		box, _, _ := l.rig.Truth(l.fish, l.number)
		steer(box.Moved(scene.Point{X: 0.001 * dice.NormFloat64(), Y: 0.001 * dice.NormFloat64()}), l.frame.Taken)
	}
	return l
}
