package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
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
	Shelf        *store.Shelf   // for brains that are set aside: the file's, if there is one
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
	idleDue         time.Time         // when those may next be saved
	savingOrders    chan func() error // nil while they are not being written; it gets what ends the write
	savedOrders     store.Orders

	chores     chan func() // slow work, done in turn by another goroutine
	gallery    gallery
	downloads  downloads
	lastUpload upload
	swap       *swap       // nil unless the brain is being changed for another
	finished   chan func() // what a chore leaves for this one
	// snapshotUsers are the saves and downloads under way, which keep a brain's weights in memory.
	snapshotUsers sync.WaitGroup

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
	r.resumeOrders()
	r.announce()
	r.report("brain", r.Agent.memory.Damage)
	// Devices halt in this order, and the head should be at rest before anything else goes.
	body := gobot.NewRobot("wwn", []gobot.Connection{r.Link}, []gobot.Device{r.Head, r.Camera})
	err := body.Start(false) // gobot's own wait would ignore SIGTERM
	if err == nil {
		err = r.work(ctx)
	}
	r.save(true) // while the head parks
	r.downloads.cancel(errors.New("the robot is stopping"))
	err = errors.Join(err, body.Stop())
	r.finishSwap()
	return errors.Join(err, r.saveLast(), r.saveLastOrders())
}

// work is the one goroutine that touches the brain. A frame's arrival drives it.
func (r *Robot) work(ctx context.Context) error {
	saves := time.NewTicker(saveEvery)
	defer saves.Stop()
	for {
		var messages <-chan link.Message
		if r.started && !r.swap.holdsMessages() { // They wait for the first frame too.
			messages = r.Link.Messages()
		}
		select {
		case <-ctx.Done():
			return nil
		case <-r.Camera.Ready():
			if err := r.step(); err != nil {
				return err
			}
		case message := <-messages:
			r.answer(message)
		case <-saves.C:
			r.save(false)
			r.saveOrders()
			if r.Alive != nil {
				r.Alive()
			}
		case o := <-r.saving:
			_ = r.endSave(o) // it is reported, and tried again
		case end := <-r.savingOrders:
			_ = end() // it is reported, and tried again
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
	r.breakOff(r.cameraWorks())
	r.noteBlindness(err)
	if f != nil {
		r.see(f)
	}
	if !r.started && (f != nil || err != nil) {
		if r.started = true; r.Started != nil {
			r.Started()
		}
	}
	return nil
}

// noteBlindness keeps the robot from naming, or being taught, what a camera showed before it failed.
func (r *Robot) noteBlindness(cameraErr error) {
	a := r.Agent
	if cameraErr == nil {
		a.blindness = nil
		return
	}
	a.blindness = errors.New("the camera is not working, so the robot sees nothing")
	a.learning.revoked = true
	a.loseSight()
	r.Link.Still(a.sight)
}

func (r *Robot) see(f *scene.Frame) {
	var err error
	r.recognise(f)
	r.spare = f
	isSeeing := (!r.paused || r.stepping) && !r.isUnloaded()
	if isSeeing || r.Agent.history.newest() == nil {
		began := time.Now()
		r.spare, r.stepping = r.Agent.Receive(f), false
		var sight protocol.Sight
		sight, err = r.Agent.Act()
		r.pulse.beat(f, time.Since(began))
		r.Link.Sight(sight)
		r.Agent.history.shrink(f.Taken)
	} else {
		err = r.Agent.skip(f)
		r.Link.Still(r.Agent.sight)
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
