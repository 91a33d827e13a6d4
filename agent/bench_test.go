package agent

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/agent/gaze"
	"wwn/agent/store"
	"wwn/brain"
	"wwn/internal/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// footage is two seconds of the simulated room, rendered beforehand and played to and fro.
type footage struct {
	frames []scene.Frame
	boxes  map[string][]scene.Box
	number int64
}

func newFootage(b *testing.B, room *sim.Room, width, height int) *footage {
	rig, f := sim.NewRig(room, sim.Usual(width, height), sim.Unpaced), &footage{frames: make([]scene.Frame, 2*sim.Rate), boxes: map[string][]scene.Box{}}
	for i := range f.frames {
		require.NoError(b, rig.Read(b.Context(), &f.frames[i]))
		for _, thing := range room.Things {
			box, _, _ := rig.Truth(thing, int64(i))
			f.boxes[thing.Label] = append(f.boxes[thing.Label], box)
		}
	}
	return f
}

// step takes the agent's step on the next frame, with a lesson if a label is given.
func (f *footage) step(b *testing.B, a *Agent, label string) protocol.Sight {
	i := int(f.number) % (2 * len(f.frames))
	i = min(i, 2*len(f.frames)-1-i)
	f.frames[i].Number, f.frames[i].Taken = f.number, sim.TimeOf(f.number)
	f.number++
	if a.Receive(&f.frames[i]); label != "" {
		if _, err := a.Hear(protocol.Lesson{Label: protocol.Label(label), Box: &f.boxes[label][i]}); err != nil {
			b.Fatal(err)
		}
	}
	sight, _ := a.Act()
	return sight
}

// schooled returns an agent that has had two seconds of lessons on each of the room's four things.
func schooled(b *testing.B, f *footage) *Agent {
	memory, err := store.Newborn(brain.Defaults())
	require.NoError(b, err)
	a := New(memory, gaze.Headless(), 0)
	for _, label := range []string{"ball", "kite", "owl", "fish"} {
		for range f.frames {
			f.step(b, a, label)
		}
	}
	return a
}

func BenchmarkStep(b *testing.B) {
	room, bare := sim.NewRoom(2), sim.NewRoom(2)
	bare.Things = nil
	for _, size := range [][2]int{{320, 240}, {640, 480}, {1280, 720}} {
		full, empty := newFootage(b, room, size[0], size[1]), newFootage(b, bare, size[0], size[1])
		for _, job := range []struct {
			name, lesson, sees string
			*footage
		}{{"following", "", "fish", full}, {"searching", "", "", empty}, {"teaching", "fish", "fish", full}} {
			b.Run(fmt.Sprintf("%s/%dx%d", job.name, size[0], size[1]), func(b *testing.B) {
				a := schooled(b, full)
				for job.number = full.number; b.Loop(); {
					if sight := job.step(b, a, job.lesson); string(sight.Label) != job.sees {
						b.Fatalf("it sees %q", sight.Label)
					}
				}
			})
		}
	}
}

func BenchmarkBrainFile(b *testing.B) {
	memory, path := schooled(b, newFootage(b, sim.NewRoom(2), 640, 480)).memory, filepath.Join(b.TempDir(), "brain")
	file, _, err := store.Open(path, brain.Defaults())
	require.NoError(b, err)
	defer file.Close()
	b.Run("snapshot", func(b *testing.B) {
		for b.Loop() {
			memory.Snapshot()
		}
	})
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, file.Save(memory.Snapshot()))
		}
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			_, err := store.Read(path, brain.Defaults())
			require.NoError(b, err)
		}
	})
}
