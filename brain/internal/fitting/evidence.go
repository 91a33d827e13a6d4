package main

import (
	"encoding/binary"
	"math/rand/v2"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/outline"
	"wwn/brain/internal/shared"
	"wwn/internal/measure/films"
	"wwn/scene"
)

const (
	// searchWork is enough for one pass over a film's frame.
	searchWork = 60_000
	// A detection is right if it overlaps the star by hitOverlap, and wrong under missOverlap. Those between are left out.
	hitOverlap  = 0.5
	missOverlap = 0.35
	// framesOfAScene are searched, spread over its film.
	framesOfAScene = 5
)

// evidenceSamples teaches a film's star, and searches for it: later in that film, in other scenes, and among strangers.
// Each sample is the evidence of one detection, and then 1 if that is right or 0 if it is wrong.
func evidenceSamples(seed uint64) (samples []byte, err error) {
	home, frame, dice := films.New(seed), &scene.Frame{}, rand.New(rand.NewPCG(seed, 3))
	if home.HasTwin() {
		return nil, nil
	}
	y, lessons := shared.New(outline.Innate()), 1
	isTaughtOnce := dice.IntN(2) == 0
	if !isTaughtOnce {
		lessons += dice.IntN(home.Frames / 3)
	}
	for number := range home.Frames / 3 {
		truth, z := home.Shoot(frame, number), dn.Z{}
		box := truth.Box
		if isTaughtOnce {
			box = lessonBox(box, dice)
		}
		if lessons > 0 && truth.Visible > 0.9 && y.Check(frame, box, 1) == nil {
			lessons, z = lessons-1, lesson(box)
		}
		y.Respond(dn.X{Frame: frame, Budget: searchWork}, z, alpha)
	}
	y.Respond(dn.X{Frame: frame}, dn.Z{}, alpha) // It rehearses its views once the lessons are over.

	detector := shared.NewDetector(&y.Memory)
	search := func(film *films.Film, hasStar bool) {
		for range framesOfAScene {
			truth := film.Shoot(frame, film.Frames/3+dice.IntN(film.Frames*2/3))
			if !hasStar {
				truth.Box = scene.Box{}
			}
			detector.Begin(dn.X{Frame: frame, Budget: searchWork}, dn.Z{}, alpha)
			samples = appendDetections(samples, detector.Detect(), truth.Box)
		}
	}
	search(home, true)
	search(home.Elsewhere(4*seed), true)
	search(films.New(seed+1).Elsewhere(4*seed+1), false)
	search(home.SameColours(4*seed+2), false)
	if lookAlike := home.SameShape(4*seed + 3); !home.IsGrey() && !lookAlike.IsGrey() {
		search(lookAlike, false)
	}
	return samples, nil
}

func appendDetections(samples []byte, detections []shared.Detection, star scene.Box) []byte {
	for _, found := range detections {
		overlap := found.Box.Overlap(star)
		if found.Type == dn.None || overlap >= missOverlap && overlap < hitOverlap {
			continue
		}
		var isRight float32
		if overlap >= hitOverlap {
			isRight = 1
		}
		samples, _ = binary.Append(samples, binary.LittleEndian, append(found.Evidence[:], isRight)) // Floats cannot fail.
	}
	return samples
}
