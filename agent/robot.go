package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"gobot.io/x/gobot/v2"

	"wwn/agent/calibrate"
	"wwn/agent/store"
	"wwn/brain"
	"wwn/effectors"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

// Robot runs an agent live, as a gobot robot.
type Robot struct {
	Agent        *Agent
	Camera       *sensors.Camera
	Head         *effectors.Head // the agent's
	Link         *link.Link
	File         *store.File    // nil keeps nothing
	Birth        brain.Settings // of a new brain
	Calibrations Calibrations
	// Patient makes it wait for a camera that is not there at the start.
	Patient bool
	// Started, if set, is called once the first frame has been seen, or is being waited for.
	Started func()
	// Alive, if set, is called every second by the goroutine that sees, so not while that hangs.
	Alive func()

	spare    *scene.Frame
	problems map[string]string
	started  bool
	pulse    pulse
	paused   bool
	stepping bool // one frame is to be seen although paused
	changes  []change

	saving          chan outcome // nil while no save is under way
	saveBegan       time.Time
	saved           int64 // the revision on disk
	savedSelfTaught int64
	idleDue         time.Time // when those may next be saved

	chores     chan func() // slow work, done in turn by another goroutine
	gallery    *gallery
	lastUpload upload
	uploading  bool
	finished   chan func() // what a chore leaves for this one

	eyes       eyes
	calibrator *link.Message // asked for the calibration under way
	solving    *calibrate.Run
}

// Run starts the devices and works until the context ends, then saves the
// brain and halts them. A camera that fails before its first frame is an error, unless
// the robot is patient; any later failure is reported to the teacher and ridden out.
func (r *Robot) Run(ctx context.Context) error {
	r.idleDue = time.Now().Add(idleSaveEvery)
	r.spare, r.problems = &scene.Frame{}, map[string]string{}
	r.chores, r.finished = make(chan func(), mostChores), make(chan func(), mostChores+1)
	defer close(r.chores)
	go func() {
		for chore := range r.chores {
			chore()
		}
	}()
	r.announce()
	r.report("brain", r.Agent.memory.Damage)
	// Devices halt in this order, and the head should be at rest before anything else goes.
	body := gobot.NewRobot("wwn", []gobot.Connection{r.Link}, []gobot.Device{r.Head, r.Camera})
	err := body.Start(false) // gobot's own wait would ignore SIGTERM
	if err == nil {
		err = r.work(ctx)
	}
	r.save(true) // while the head parks
	return errors.Join(err, body.Stop(), r.saveLast())
}

// work is the one goroutine that touches the brain. A frame's arrival drives it.
func (r *Robot) work(ctx context.Context) error {
	saves := time.NewTicker(saveEvery)
	defer saves.Stop()
	var messages <-chan link.Message // they wait for the first frame
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-r.Camera.Ready():
			if err := r.step(); err != nil {
				return err
			}
			if r.started {
				messages = r.Link.Messages()
			}
		case message := <-messages:
			r.answer(message)
		case <-saves.C:
			if r.save(false); r.Alive != nil {
				r.Alive()
			}
		case o := <-r.saving:
			_ = r.endSave(o) // it is reported, and tried again
		case finish := <-r.finished:
			finish()
		}
	}
}

func (r *Robot) step() error {
	f, err := r.Camera.Take(r.spare)
	if !r.started && !r.Patient && err != nil {
		return fmt.Errorf("camera: %w", err)
	}
	r.report("camera", err)
	if r.breakOff(r.cameraWorks()); f != nil {
		r.see(f)
	}
	if !r.started && (f != nil || err != nil) {
		if r.started = true; r.Started != nil {
			r.Started()
		}
	}
	return nil
}

func (r *Robot) see(f *scene.Frame) {
	var err error
	r.recognise(f)
	if r.spare = f; r.Agent.history.newest() == nil || !r.paused || r.stepping {
		began := time.Now()
		r.spare, r.stepping = r.Agent.Receive(f), false
		var sight protocol.Sight
		sight, err = r.Agent.Act()
		r.pulse.beat(f, time.Since(began))
		r.Link.Sight(sight)
		r.Agent.history.shrink(f.Taken)
	} else {
		err = r.Agent.skip(f)
	}
	r.report("head", err)
	r.breakOff(err)
	r.solve()
	r.Link.Show(r.Agent.history.newest().frame, r.Agent.sight)
	r.Link.Attend(r.inspect)
}

// report logs a part's trouble or recovery, and tells the teacher, once for each change.
func (r *Robot) report(part string, err error) {
	before, troubled := r.problems[part]
	switch {
	case err == nil && troubled:
		delete(r.problems, part)
		slog.Info("working again", "part", part)
	case err != nil && before != part+": "+err.Error():
		r.problems[part] = part + ": " + err.Error()
		slog.Warn("not working", "part", part, "cause", err)
	default:
		return
	}
	r.announce()
}
