// Package doctor checks a robot's parts, and names the fix for each fault.
//
// A running robot holds its camera, so it is asked. Otherwise the parts are tried here. No servo is moved.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wwn/agent"
	"wwn/configs"
	"wwn/effectors"
	"wwn/internal/measure/bench"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

// mostDropped is the share of frames that a robot may miss and still follow well.
const mostDropped = 0.25

// Patient is a robot to be checked.
type Patient struct {
	Settings configs.Settings
	Folders  []string // that it must be able to write in
	Broker   string   // where its built-in broker last listened
	// Robot is nil if it cannot be reached, and Absent then says why.
	Robot  *client.Listener
	Absent error
	// IsService is set if systemd should be running it.
	IsService bool

	health   protocol.Health
	problems []string
}

// Finding is how one part is. Fault names the fix.
type Finding struct {
	Part, Detail string
	Fault        error
}

// Examine checks each part in turn.
func (p *Patient) Examine(ctx context.Context, tell func(Finding)) {
	for _, check := range []struct {
		part string
		do   func(context.Context) (string, error)
	}{
		{"robot", p.robot}, {"permissions", p.permissions}, {"camera", p.camera}, {"head", p.head},
		{"calibration", told}, {"broker", p.broker}, {"brain", told}, {"disk", told}, {"tick", p.tick},
	} {
		detail, fault := check.do(ctx)
		for _, problem := range p.problems {
			if cause, its := strings.CutPrefix(problem, check.part+": "); its && fault == nil {
				fault = errors.New(cause)
			}
		}
		if detail != "" || fault != nil {
			tell(Finding{check.part, detail, fault})
		}
	}
}

func (p *Patient) robot(ctx context.Context) (string, error) {
	if p.Robot == nil && p.IsService {
		return "", fmt.Errorf("the service cannot be reached: run  sudo systemctl restart wwn  and read  journalctl -u wwn  (%w)", p.Absent)
	} else if p.Robot == nil {
		return fmt.Sprintf("%q is not running, so its parts are tried directly", string(p.Settings.ID)), nil
	}
	err := p.askRobot(ctx)
	if err != nil && p.awaitCamera(ctx) {
		err = p.askRobot(ctx)
	}
	return fmt.Sprintf("%q is running", string(p.Settings.ID)), err
}

// askRobot notes a running robot's problems and health.
func (p *Patient) askRobot(ctx context.Context) error {
	p.Robot.Await(ctx, time.Second, func(l client.Latest) bool { return l.Sight != nil && l.Sight.Frame > 10 })
	response, err := p.Robot.Ask(ctx, protocol.Message{Verb: protocol.VerbHealth})
	if response.Health != nil {
		p.health = *response.Health
	}
	// The problems are read last, because the camera may have failed while the question waited.
	latest, _ := p.Robot.Await(ctx, 0, func(client.Latest) bool { return true })
	p.problems = latest.State.Problems
	return err
}

// awaitCamera reports whether a robot's camera gives a frame or fails in the time that it has to open.
// Until then the robot answers nothing.
func (p *Patient) awaitCamera(ctx context.Context) bool {
	isOfCamera := func(problem string) bool { return strings.HasPrefix(problem, "camera: ") }
	_, heard := p.Robot.Await(ctx, sensors.OpenWithin, func(l client.Latest) bool {
		return l.Sight != nil || slices.ContainsFunc(l.State.Problems, isOfCamera)
	})
	return heard
}

func (p *Patient) permissions(context.Context) (string, error) {
	for _, folder := range p.Folders {
		for _, err := os.Stat(folder); err != nil && folder != filepath.Dir(folder); _, err = os.Stat(folder) {
			folder = filepath.Dir(folder) // the robot makes what is missing
		}
		trial, err := os.CreateTemp(folder, ".doctor")
		if err != nil {
			return "", fmt.Errorf("nothing can be saved in %s: give it to the user who runs the robot, or free some space (%w)", folder, errors.Unwrap(err))
		}
		_, _ = trial.Close(), os.Remove(trial.Name())
	}
	if nodes, _ := filepath.Glob("/dev/video*"); len(nodes) > 0 && p.Settings.Camera.Source.IsDevice() {
		node, err := os.OpenFile(nodes[0], os.O_RDWR, 0)
		if _ = node.Close(); errors.Is(err, fs.ErrPermission) {
			return "", errors.New("this user may not use cameras: add it to the video group, with  sudo usermod -aG video USER")
		}
	}
	return "its files can be written", nil
}

func (p *Patient) camera(ctx context.Context) (string, error) {
	if s := p.Settings.Camera; p.Robot == nil && s.Source.Is(sensors.Simulated) {
		p.health.Camera, p.health.Rate = s.Source.String(), s.Rate
		p.health.Width, p.health.Height = s.Size()
	} else if p.Robot == nil {
		const frames = 20
		feed, f := sensors.NewFeed(s), &scene.Frame{}
		defer feed.Close()
		var first time.Duration
		for n := range frames + 1 {
			if err := feed.Read(ctx, f); err != nil {
				return "", err
			} else if n == 0 {
				first = feed.Now()
			}
		}
		p.health = protocol.Health{Camera: feed.Source().String(), Width: f.Width(), Height: f.Height(), Rate: frames / (feed.Now() - first).Seconds()}
	}
	return fmt.Sprintf("%s, %d x %d at %.0f frames a second", p.health.Camera, p.health.Width, p.health.Height, p.health.Rate), nil
}

func (p *Patient) head(context.Context) (string, error) {
	kit := cmp.Or(effectors.Kind(p.health.Kit), p.Settings.Head.Kind)
	if kit == effectors.None {
		return "no kit is named, so no servo moves: on a Pi, sudo wwn setup names one", nil
	} else if !kit.IsReal() {
		return string(kit), nil
	}
	p.Settings.UseKit(kit)
	board, err := effectors.Open(p.Settings.Head)
	if err == nil {
		err = board.Probe()
	}
	return string(kit) + ", whose board answers", err
}

// told stands for a part that only a running robot knows of, and reports the problems of.
func told(context.Context) (string, error) { return "", nil }

func (p *Patient) broker(ctx context.Context) (string, error) {
	outside := p.Settings.Teacher.Broker
	if outside.IsZero() && p.Robot != nil {
		return "the built-in one, on " + p.Broker, nil
	} else if outside.IsZero() {
		return "the built-in one, on " + cmp.Or(string(p.Settings.Teacher.BrokerListen), "port 1883 or the next that is free"), nil
	}
	probe, err := client.Dial(outside, "", client.Handlers{})
	if err == nil {
		defer probe.Close()
		err = probe.Connected(ctx)
	}
	if err != nil {
		err = fmt.Errorf("%w: check teacher.broker's address, user and password, or leave it out for the built-in broker", err)
	}
	return outside.String(), err
}

func (p *Patient) tick(ctx context.Context) (string, error) {
	h := p.health
	if h.Rate == 0 {
		return "", nil // the camera's fault has been told
	}
	if p.Robot == nil {
		studio, err := bench.NewStudio(h.Width, h.Height, cmp.Or(p.Settings.Brain.Budget, agent.MeasureBudget(h.Rate)))
		if err != nil {
			return "", err
		}
		ticks, err := studio.Run(ctx, 1, nil)
		if err != nil {
			return "", err
		}
		took := ticks.All().Mean()
		h.TickMS = 1000 * took.Seconds()
		h.Dropped = max(1-1/(took.Seconds()*h.Rate), 0)
	}
	detail := fmt.Sprintf("%.1f ms of the %.0f between frames, and %.0f%% of frames are missed", h.TickMS, 1000/h.Rate, 100*h.Dropped)
	if h.Dropped > mostDropped {
		return "", errors.New(detail + ": lower camera.rate, camera.width or brain.budget, and stop other busy programs")
	}
	return detail, nil
}
