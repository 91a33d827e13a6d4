package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"gobot.io/x/gobot/v2"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/effectors"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/link"
)

// Robot runs an agent live, as a gobot robot.
type Robot struct {
	Agent  *Agent
	Camera *sensors.Camera
	Head   *effectors.Head // the agent's
	Link   *link.Link
	File   *store.File    // nil keeps nothing
	Birth  brain.Settings // of a new brain
	// Started, if set, is called once the first frame has been seen.
	Started func()

	spare    *scene.Frame
	problems map[string]string
	tick     time.Duration // how long a step has lately taken
	paused   bool
	stepping bool // one frame is to be seen although paused
	changes  []change
	replaced int64 // the revision at which the brain was last started anew or replaced

	saving chan outcome // nil while no save is under way
	saved  int64        // the revision on disk

	chores     chan func() // slow work, done in turn by another goroutine
	gallery    *gallery
	lastUpload upload
	uploading  bool
	uploaded   chan func() // what an upload leaves for this one
}

// Run starts the devices and works until the context ends, then saves the
// brain and halts them. A camera that fails before its first frame is an error;
// any later failure is reported to the teacher and ridden out.
func (r *Robot) Run(ctx context.Context) error {
	r.spare, r.problems = &scene.Frame{}, map[string]string{}
	r.chores, r.uploaded = make(chan func(), mostChores), make(chan func(), 1)
	defer close(r.chores)
	go func() {
		for chore := range r.chores {
			chore()
		}
	}()
	r.announce()
	// Devices halt in this order, and the head should be at rest before anything else goes.
	body := gobot.NewRobot("wwn", []gobot.Connection{r.Link}, []gobot.Device{r.Head, r.Camera})
	err := body.Start(false) // gobot's own wait would ignore SIGTERM
	if err == nil {
		err = r.work(ctx)
	}
	return errors.Join(err, r.saveLast(), body.Stop())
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
			if r.Agent.history.newest() != nil {
				messages = r.Link.Messages()
			}
		case message := <-messages:
			r.answer(message)
		case <-saves.C:
			r.save()
		case o := <-r.saving:
			_ = r.endSave(o) // it is reported, and tried again
		case finish := <-r.uploaded:
			finish()
		}
	}
}

func (r *Robot) step() error {
	first := r.Agent.history.newest() == nil
	f, err := r.Camera.Take(r.spare)
	if first && err != nil {
		return fmt.Errorf("camera %w", err)
	}
	if r.report("camera", err); f == nil {
		return nil
	}
	if r.spare = f; first || !r.paused || r.stepping {
		began := time.Now()
		r.spare, r.stepping = r.Agent.Receive(f), false
		sight, err := r.Agent.Act()
		r.tick += (time.Since(began) - r.tick) / 8
		r.report("head", err)
		r.Link.Sight(sight)
	} else {
		r.report("head", r.Agent.skip(f))
	}
	now := r.Agent.history.newest()
	r.Link.Show(now.frame, r.Agent.sight)
	r.Link.Attend(r.inspect)
	if first && r.Started != nil {
		r.Started()
	}
	return nil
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
