package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"gobot.io/x/gobot/v2"

	"wwn/agent/store"
	"wwn/effectors"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

// saveEvery is how often what was taught goes to disk.
const saveEvery = time.Second

// Robot runs an agent live, as a gobot robot.
type Robot struct {
	Agent  *Agent
	Camera *sensors.Camera
	Head   *effectors.Head // the agent's
	Link   *link.Link
	File   *store.File // nil keeps nothing
	// Started, if set, is called once the first frame has been seen.
	Started func()

	spare    *scene.Frame
	saving   chan error // nil while no save is under way
	problems map[string]string
}

// Run starts the devices and works until the context ends, then saves the
// brain and halts them. A camera that fails before its first frame is an error;
// any later failure is reported to the teacher and ridden out.
func (r *Robot) Run(ctx context.Context) error {
	r.spare, r.problems = &scene.Frame{}, map[string]string{}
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
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-r.Camera.Ready():
			if err := r.step(); err != nil {
				return err
			}
		case message := <-r.Link.Messages():
			r.answer(message)
		case <-saves.C:
			r.save()
		case err := <-r.saving:
			r.saved(err)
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
	r.spare = r.Agent.Receive(f)
	sight, err := r.Agent.Act()
	r.report("head", err)
	r.Link.Show(f, sight)
	if first && r.Started != nil {
		r.Started()
	}
	return nil
}

func (r *Robot) answer(m link.Message) {
	var sight *protocol.Sight
	var err error
	if m.Verb == protocol.VerbPin {
		err = r.Agent.history.pin(m.Frame)
	} else {
		sight, err = r.Agent.Hear(m.Lesson)
		r.announce()
	}
	response := m.Answer(err)
	response.Sight = sight
	r.Link.Respond(m.Verb, response)
}

// save starts writing the brain, if it has changed and the last write is done.
func (r *Robot) save() {
	if r.File == nil || r.saving != nil || !r.Agent.unsaved {
		return
	}
	snapshot, done := r.Agent.memory.Snapshot(), make(chan error, 1)
	r.saving, r.Agent.unsaved = done, false
	go func() { done <- r.File.Save(snapshot) }()
}

func (r *Robot) saved(err error) {
	r.saving, r.Agent.unsaved = nil, r.Agent.unsaved || err != nil
	r.report("disk", err)
}

func (r *Robot) saveLast() error {
	if r.saving != nil {
		r.saved(<-r.saving)
	}
	if r.save(); r.saving != nil {
		return <-r.saving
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

func (r *Robot) announce() {
	r.Link.Announce(protocol.State{
		Labels:   r.Agent.memory.Brain.Labels(),
		Goal:     protocol.Label(r.Agent.goal),
		Problems: append([]string{}, slices.Sorted(maps.Values(r.problems))...),
	})
}
