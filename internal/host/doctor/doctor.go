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

// Parts describes a robot whose parts are to be checked.
type Parts struct {
	Settings configs.Settings
	// Folders are those in which the robot must be able to write.
	Folders []string
	// Broker is the address on which the robot's built-in broker last listened.
	Broker string
	// Robot is nil if the robot cannot be reached, and Absent then says why.
	Robot  *client.Listener
	Absent error
	// IsService is set if systemd should be running the robot.
	IsService bool

	health   protocol.Health
	problems []string
}

// Finding is the result of checking one part. Fault names the fix.
type Finding struct {
	Part, Detail string
	Fault        error
}

// Examine checks each part in turn, and reports those of which there is something to say.
func (p *Parts) Examine(ctx context.Context, report func(Finding)) {
	checks := []struct {
		part string
		run  func(context.Context) (detail string, fault error)
	}{
		{"robot", p.checkRobot},
		{"permissions", p.checkPermissions},
		{"camera", p.checkCamera},
		{"head", p.checkHead},
		{"calibration", noDirectCheck},
		{"broker", p.checkBroker},
		{"brain", noDirectCheck},
		{"disk", noDirectCheck},
		{"tick", p.checkTick},
	}
	for _, check := range checks {
		detail, fault := check.run(ctx)
		if fault == nil {
			fault = p.reportedProblem(check.part)
		}
		if detail != "" || fault != nil {
			report(Finding{Part: check.part, Detail: detail, Fault: fault})
		}
	}
}

// reportedProblem returns the first problem that a running robot has reported with a part, or nil.
func (p *Parts) reportedProblem(part string) error {
	for _, problem := range p.problems {
		if cause, found := strings.CutPrefix(problem, part+": "); found {
			return errors.New(cause)
		}
	}
	return nil
}

// noDirectCheck is the check of a part whose problems only a running robot can report.
func noDirectCheck(context.Context) (string, error) { return "", nil }

func (p *Parts) checkRobot(ctx context.Context) (string, error) {
	if p.Robot == nil && p.IsService {
		return "", fmt.Errorf("the service cannot be reached: "+
			"run  sudo systemctl restart wwn  and read  journalctl -u wwn  (%w)", p.Absent)
	}
	if p.Robot == nil {
		return fmt.Sprintf("%q is not running, so its parts are tried directly", string(p.Settings.ID)), nil
	}
	err := p.askRobot(ctx)
	if err != nil && p.awaitCamera(ctx) {
		err = p.askRobot(ctx)
	}
	return fmt.Sprintf("%q is running", string(p.Settings.ID)), err
}

// askRobot notes a running robot's problems and health.
func (p *Parts) askRobot(ctx context.Context) error {
	// warmUpFrames is how many frames the health figures should cover. More are steadier, and slower to get.
	const warmUpFrames = 10
	p.Robot.Await(ctx, time.Second, func(l client.Latest) bool { return l.Sight != nil && l.Sight.Frame > warmUpFrames })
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
func (p *Parts) awaitCamera(ctx context.Context) bool {
	isOfCamera := func(problem string) bool { return strings.HasPrefix(problem, "camera: ") }
	_, heard := p.Robot.Await(ctx, sensors.OpenWithin, func(l client.Latest) bool {
		return l.Sight != nil || slices.ContainsFunc(l.State.Problems, isOfCamera)
	})
	return heard
}

func (p *Parts) checkPermissions(context.Context) (string, error) {
	for _, folder := range p.Folders {
		// The robot makes any folder that is missing, so the nearest one that exists is tried.
		if err := checkWritable(nearestExisting(folder)); err != nil {
			return "", err
		}
	}
	if p.Settings.Camera.Source.IsDevice() && isCameraForbidden() {
		return "", errors.New("this user may not use cameras: add it to the video group, with  sudo usermod -aG video USER")
	}
	return "its files can be written", nil
}

// nearestExisting returns the folder if it exists, or else its nearest ancestor that does.
func nearestExisting(folder string) string {
	for {
		_, err := os.Stat(folder)
		parent := filepath.Dir(folder)
		if err == nil || parent == folder {
			return folder
		}
		folder = parent
	}
}

func checkWritable(folder string) error {
	file, err := os.CreateTemp(folder, ".doctor")
	if err != nil {
		return fmt.Errorf("nothing can be saved in %s: give it to the user who runs the robot, or free some space (%w)",
			folder, errors.Unwrap(err))
	}
	_ = file.Close()
	_ = os.Remove(file.Name())
	return nil
}

// isCameraForbidden reports whether this user is denied access to the first video device.
func isCameraForbidden() bool {
	devices, _ := filepath.Glob("/dev/video*")
	if len(devices) == 0 {
		return false
	}
	device, err := os.OpenFile(devices[0], os.O_RDWR, 0)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	_ = device.Close()
	return false
}

func (p *Parts) checkCamera(ctx context.Context) (string, error) {
	if p.Robot == nil {
		if err := p.measureCamera(ctx); err != nil {
			return "", err
		}
	}
	health := p.health
	if health.Width == 0 {
		return "", cmp.Or(p.reportedProblem("camera"), errors.New("the robot has not said what its camera gives: try again in a moment"))
	}
	return fmt.Sprintf("%s, %d x %d at %.0f frames a second", health.Camera, health.Width, health.Height, health.Rate), nil
}

// measureCamera notes the camera's name, size and frame rate, for a robot that is not running.
func (p *Parts) measureCamera(ctx context.Context) error {
	settings := p.Settings.Camera
	if settings.Source.Is(sensors.Simulated) {
		p.health.Camera = settings.Source.String()
		p.health.Rate = settings.Rate
		p.health.Width, p.health.Height = settings.Size()
		return nil
	}

	// timedFrames is how many frames are timed. More give a steadier rate and a longer wait.
	const timedFrames = 20
	feed := sensors.NewFeed(settings)
	defer feed.Close()
	frame := &scene.Frame{}
	if err := feed.Read(ctx, frame); err != nil {
		return err
	}
	start := feed.Now()
	for range timedFrames {
		if err := feed.Read(ctx, frame); err != nil {
			return err
		}
	}
	elapsed := feed.Now() - start
	p.health = protocol.Health{
		Camera: feed.Source().String(),
		Width:  frame.Width(),
		Height: frame.Height(),
		Rate:   timedFrames / elapsed.Seconds(),
	}
	return nil
}

func (p *Parts) checkHead(context.Context) (string, error) {
	kit := cmp.Or(effectors.Kind(p.health.Kit), p.Settings.Head.Kind)
	if kit == effectors.None {
		return "no kit is named, so no servo moves: on a Pi, sudo wwn setup names one", nil
	}
	if !kit.IsReal() {
		return string(kit), nil
	}
	p.Settings.UseKit(kit)
	board, err := effectors.Open(p.Settings.Head)
	if err == nil {
		err = board.Probe()
	}
	return string(kit) + ", whose board answers", err
}

func (p *Parts) checkBroker(ctx context.Context) (string, error) {
	external := p.Settings.Teacher.Broker
	if external.IsZero() {
		address := p.Broker
		if p.Robot == nil {
			address = cmp.Or(string(p.Settings.Teacher.BrokerListen), "port 1883 or the next that is free")
		}
		return "the built-in one, on " + address, nil
	}
	probe, err := client.Dial(external, "", client.Handlers{})
	if err == nil {
		defer probe.Close()
		err = probe.Connected(ctx)
	}
	if err != nil {
		err = fmt.Errorf("%w: check teacher.broker's address, user and password, or leave it out for the built-in broker", err)
	}
	return external.String(), err
}

func (p *Parts) checkTick(ctx context.Context) (string, error) {
	h := p.health
	if h.Rate == 0 {
		return "", nil // The camera's fault has been reported already.
	}
	if p.Robot == nil {
		harness, err := bench.NewAsLive(h.Width, h.Height, p.Settings.Brain.Settings, h.Rate)
		if err != nil {
			return "", err
		}
		ticks, err := harness.Run(ctx, 1, nil)
		if err != nil {
			return "", err
		}
		meanTick := ticks.All().Mean()
		h.TickMS = 1000 * meanTick.Seconds()
		framesPerTick := meanTick.Seconds() * h.Rate
		h.Dropped = max(1-1/framesPerTick, 0)
	}
	detail := fmt.Sprintf("%.1f ms of the %.0f between frames, and %.0f%% of frames are missed",
		h.TickMS, 1000/h.Rate, 100*h.Dropped)
	if h.Dropped > mostDropped {
		return "", errors.New(detail + ": lower camera.rate, camera.width or brain.budget, and stop other busy programs")
	}
	return detail, nil
}
