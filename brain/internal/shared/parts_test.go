package shared

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/outline"
	"wwn/scene"
)

const side = 128

// frameWith returns a frame of faint noise, with the same chequered thing in each of some boxes.
func frameWith(number int, boxes ...scene.Box) *scene.Frame {
	f := &scene.Frame{Taken: time.Duration(number) * time.Second / 30}
	f.Resize(side, side)
	var squares [25]byte
	_, _ = rand.NewChaCha8([32]byte{}).Read(squares[:])
	noise := rand.New(rand.NewPCG(1, 1))
	for i := range f.Y {
		f.Y[i] = byte(120 + noise.IntN(16))
		at := scene.Point{X: float64(i%side) / side, Y: float64(i/side) / side}
		for _, box := range boxes {
			if box.Contains(at) {
				f.Y[i] = squares[min(int(5*(at.Y-box.Y)/box.H), 4)*5+min(int(5*(at.X-box.X)/box.W), 4)]
			}
		}
	}
	for i := range f.Cb {
		f.Cb[i], f.Cr[i] = 128, 128
	}
	return f
}

var (
	here  = scene.Box{X: 0.1, Y: 0.1, W: 0.25, H: 0.25}
	there = scene.Box{X: 0.6, Y: 0.55, W: 0.3, H: 0.3}
)

// detectorThatKnowsTheThing returns one whose memory has it as TM neuron 1.
func detectorThatKnowsTheThing() *Detector {
	memory := &Memory{}
	d := NewDetector(memory)
	d.Begin(dn.X{Frame: frameWith(0, here)}, dn.Z{}, 0.3)
	memory.learnView(d, here, 1, claim{})
	return d
}

func TestADetectorFindsEveryInstanceUnlessAGoalVetoesIt(t *testing.T) {
	d := detectorThatKnowsTheThing()
	finds := func(z dn.Z, boxes ...scene.Box) (found [2]bool) {
		d.Begin(dn.X{Frame: frameWith(0, boxes...), Budget: 60_000}, z, 0.3)
		for _, each := range d.Detect() {
			if each.fires(findOdds) {
				require.True(t, each.Box.IsOnSameThing(here) || each.Box.IsOnSameThing(there), each.Box)
				found[0] = found[0] || each.Box.Overlap(here) > 0.7
				found[1] = found[1] || each.Box.Overlap(there) > 0.7
			}
		}
		return found
	}
	require.Equal(t, [2]bool{true, true}, finds(dn.Z{}, here, there))
	require.Equal(t, [2]bool{false, true}, finds(dn.Z{LM: dn.Imposed, Box: there}, here, there))
	require.Zero(t, finds(dn.Z{TM: dn.Imposed, Type: 2}, here, there))
	require.Zero(t, finds(dn.Z{}))
}

// saysPresence is a read-out that leaves every box alone.
type saysPresence float32

func (p *saysPresence) Read(_ *outline.Cues, r *outline.Reading) { r.Presence = float32(*p) }

func TestATrackIsTentativeThenConfirmedThenLost(t *testing.T) {
	d, presence, number := detectorThatKnowsTheThing(), saysPresence(5), 0
	tracks := NewTracks(d, &presence)
	run := func(frames int, boxes ...scene.Box) {
		for range frames {
			number++
			d.Begin(dn.X{Frame: frameWith(number, boxes...), Budget: 60_000}, dn.Z{}, 0.3)
			tracks.Follow()
			tracks.Search()
			tracks.attend()
		}
	}
	run(1, there)
	require.Len(t, tracks.all, 1)
	track := tracks.all[0]
	require.Equal(t, tentative, track.status)
	run(15, there)
	require.Equal(t, confirmed, track.status)

	presence = -5
	run(20)
	require.Equal(t, lost, track.status)
	require.Nil(t, tracks.answered)
	presence = 5
	run(15, there)
	require.Equal(t, confirmed, track.status)
	require.Equal(t, 1, tracks.answered.id, "it keeps its id while it is briefly hidden")

	presence = -5
	run(50)
	require.Empty(t, tracks.all)
}

func TestATrackThatHasStrayedGivesWayToItsThing(t *testing.T) {
	d, presence := detectorThatKnowsTheThing(), saysPresence(5) // The outline never lets go.
	tracks := NewTracks(d, &presence)
	for number := range 90 {
		boxes := []scene.Box{there}
		if number < 15 {
			boxes[0] = here
		}
		d.Begin(dn.X{Frame: frameWith(number, boxes...), Budget: 60_000}, dn.Z{}, 0.3)
		tracks.Follow()
		tracks.Search()
		tracks.attend()
	}
	require.Len(t, tracks.all, 1)
	require.Greater(t, tracks.answered.box.Overlap(there), 0.7)
}
