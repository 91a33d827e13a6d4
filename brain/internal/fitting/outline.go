package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/outline"
	"wwn/brain/internal/shared"
	"wwn/internal/measure/films"
	"wwn/scene"
)

const (
	// pupilsInAFilm follow its star, each from a lesson of its own, since drawing a frame costs more than following.
	pupilsInAFilm = 2
	// sampledShare is the share of a pupil's frames that become samples. Neighbours are much alike.
	sampledShare = 0.35
	// patience is the number of frames for which a pupil may be off the star before it is taught again.
	patience = 14
	alpha    = 0.3
)

// outlineSamples follows a film's star with a read-out, and returns its cues with the right answers.
// So each fit learns to mend the mistakes of the one before (Ross, Gordon and Bagnell, 2011).
func outlineSamples(seed uint64, weights dn.Weights) (samples []byte, err error) {
	film, frame := films.New(seed), &scene.Frame{}
	var network *outline.Network
	if weights != nil {
		if network, err = outline.NewNetwork(weights); err != nil {
			return nil, err
		}
	}
	dice := rand.New(rand.NewPCG(seed, 2))
	var pupils [pupilsInAFilm]pupil
	for i := range pupils {
		pupils[i] = pupil{dice: dice, network: network, samples: &samples, begins: i * dice.IntN(film.Frames/6)}
	}
	for number := range film.Frames {
		truth := film.Shoot(frame, number)
		for i := range pupils {
			pupils[i].see(frame, truth)
		}
	}
	return samples, nil
}

// pupil is a Y that follows the star. It stands in for that Y's read-out, so as to record its cues and to knock it off course.
type pupil struct {
	dice    *rand.Rand
	network *outline.Network // It is nil in the first round.
	samples *[]byte
	begins  int // This is the first frame that it sees.

	y     *shared.Y
	truth films.Truth
	// astray is the number of frames since it was last on the star.
	astray int
	// lessonsLeft is how many more its teacher will give.
	lessonsLeft int
	// knock is added to the sides that it reads, and fades. knockChance is that of a new one in each frame.
	knock       [4]float32
	knockKeeps  float32
	knockChance float64
}

func (p *pupil) see(f *scene.Frame, truth films.Truth) {
	p.truth = truth
	p.astray++
	x := dn.X{Frame: f} // It has no budget for a search.
	canBeTaught := truth.Visible > 0.8 && int(f.Number) >= p.begins
	if canBeTaught && (p.y == nil || p.astray > patience) {
		box, y := lessonBox(truth.Box, p.dice), shared.New(p)
		if y.Check(f, box, 1) == nil {
			p.y, p.astray, p.knockChance = y, 0, 0.03*float64(p.dice.IntN(3))
			p.lessonsLeft = 0
			if box == truth.Box && p.dice.Float64() < 0.2 {
				p.lessonsLeft = p.dice.IntN(8)
			}
			y.Respond(x, lesson(box), alpha)
			return
		}
	}
	if p.lessonsLeft > 0 && canBeTaught && f.Number%3 == 0 && p.y.Check(f, truth.Box, 1) == nil {
		p.lessonsLeft--
		p.y.Respond(x, lesson(truth.Box), alpha)
		return
	}
	if p.y != nil {
		p.y.Respond(x, dn.Z{}, alpha)
	}
}

func lesson(box scene.Box) dn.Z {
	return dn.Z{TM: dn.Imposed, LM: dn.Imposed, SM: dn.Imposed, Type: 1, Box: box, Teach: true}
}

// lessonBox returns the true box, or sometimes that box as a finger draws it: mostly too large.
func lessonBox(box scene.Box, dice *rand.Rand) scene.Box {
	if dice.Float64() > 0.3 {
		return box
	}
	slip := func() float64 { return 0.28*dice.Float64() - 0.06 }
	left, top := slip(), slip()
	return scene.Box{X: box.X - left*box.W, Y: box.Y - top*box.H, W: box.W * (1 + left + slip()), H: box.H * (1 + top + slip())}
}

// Read implements [outline.ReadOut].
func (p *pupil) Read(cues *outline.Cues, r *outline.Reading) {
	want := answerFor(cues.Box, p.truth)
	if want.Presence == 1 {
		p.astray = 0
	}
	if p.dice.Float64() < sampledShare {
		*p.samples = appendSample(*p.samples, cues, want, p.truth.Mask)
	}
	if p.network != nil {
		p.network.Read(cues, r)
	} else {
		p.guess(cues, want, r)
	}
	isKnocked := p.dice.Float64() < p.knockChance
	if isKnocked { // A short, hard knock is like a slip, and a long, soft one like a drift.
		p.knockKeeps = 0.4 + 0.55*p.dice.Float32()
	}
	for i := range p.knock {
		p.knock[i] *= p.knockKeeps
		if isKnocked {
			p.knock[i] = (1.1 - p.knockKeeps) * (p.dice.Float32() - 0.5)
		}
		r.Sides[i] = min(max(r.Sides[i]+p.knock[i], -0.45), 0.45)
	}
}

// guess stands in for a read-out before there is one. It knows roughly where the sides are, and takes colour for the mask.
func (p *pupil) guess(cues *outline.Cues, want answer, r *outline.Reading) {
	for i, side := range want.Sides {
		r.Sides[i] = 0.3*side + 0.05*float32(p.dice.NormFloat64())
	}
	r.Presence = 6*want.Presence - 2
	for i := range r.Mask {
		col, row := i%outline.Side, i/outline.Side
		r.Mask[i] = 0
		if min(col, row) >= outline.Side/4 && max(col, row) < outline.Side*3/4 {
			r.Mask[i] = 0.55 + 0.4*cues.Grid[(row+1)*outline.Stride+col+1][0]
		}
	}
}

// answer is what a read-out should say.
type answer struct {
	Sides [4]float32
	// Presence is 1 if the box is on the star, 0 if it is not, and between those if that is unclear.
	Presence float32
}

func answerFor(box scene.Box, truth films.Truth) answer {
	want := truth.Box
	onIt := min((box.Overlap(want)-0.08)/0.15, (truth.Visible-0.03)/0.15)
	return answer{
		Sides: [4]float32{
			float32((want.X - box.X) / box.W), float32((want.Y - box.Y) / box.H),
			float32((want.X+want.W-box.X)/box.W - 1), float32((want.Y+want.H-box.Y)/box.H - 1),
		},
		Presence: float32(min(max(onIt, 0), 1)),
	}
}

// appendSample appends one sample in the layout that fit_outline.py reads: the grid and the true mask in bytes, then the facts and the answer.
func appendSample(samples []byte, cues *outline.Cues, want answer, mask []float32) []byte {
	for i := range outline.Side * outline.Side {
		for _, cue := range &cues.Grid[(i/outline.Side+1)*outline.Stride+i%outline.Side+1] {
			samples = append(samples, byte(int8(math.RoundToEven(float64(127*cue)))))
		}
	}
	window := cues.Box.Grown(outline.Span)
	for i := range outline.Side * outline.Side {
		var share float32
		for corner := range 4 {
			x := (window.X + window.W*(float64(2*(i%outline.Side)+corner%2)+0.5)/(2*outline.Side)) * films.Width
			y := (window.Y + window.H*(float64(2*(i/outline.Side)+corner/2)+0.5)/(2*outline.Side)) * films.Height
			if x >= 0 && x < films.Width && y >= 0 && y < films.Height {
				share += mask[int(y)*films.Width+int(x)] / 4
			}
		}
		samples = append(samples, byte(255*share))
	}
	samples, _ = binary.Append(samples, binary.LittleEndian, cues.Facts) // Both are of a fixed size, so this cannot fail.
	samples, _ = binary.Append(samples, binary.LittleEndian, want)
	return samples
}
