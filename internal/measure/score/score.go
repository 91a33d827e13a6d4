package score

import (
	"fmt"
	"strings"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// hitOverlap is the least overlap with the true box at which a sight with the right name counts as a hit.
const hitOverlap = 0.5

// Tally adds up the sights of one thing.
type Tally struct {
	Label protocol.Label

	// present and absent count the frames with and without the thing.
	present, absent int
	// detections counts the frames in which the robot reported the thing.
	// Of those, hits matched the true box, and falsePositives came while the thing was absent.
	detections, hits, falsePositives int
	overlapSum                       float64
	// bands hold sums of confidences and of hits, which Score turns into means.
	bands [5]Band
}

// Band is the sights whose confidence is in one fifth of its range.
type Band struct {
	Sights     int     `json:"sights"`
	Confidence float64 `json:"confidence"` // Confidence is the mean over the sights.
	Hits       float64 `json:"hits"`       // Hits is the share of the sights that were hits.
}

// Add scores one frame, whose true box is zero if the thing is absent. The thing may be attended, or among the others.
func (t *Tally) Add(truth scene.Box, sight protocol.Sight) {
	detection := t.find(sight)
	overlap := detection.Box.Overlap(truth)
	isPresent := truth.Area() > 0
	if isPresent {
		t.present++
		t.overlapSum += overlap
	} else {
		t.absent++
	}
	if detection.Label == "" {
		return
	}

	t.detections++
	if !isPresent {
		t.falsePositives++
	}
	band := t.bandOf(detection.Confidence)
	band.Sights++
	band.Confidence += detection.Confidence
	if overlap >= hitOverlap {
		t.hits++
		band.Hits++
	}
}

// find returns the first thing in a sight that has the tally's label, or a thing with no label if there is none.
func (t *Tally) find(sight protocol.Sight) protocol.Thing {
	if sight.Label == t.Label {
		return sight.Thing
	}
	for _, other := range sight.Others {
		if other.Label == t.Label {
			return other
		}
	}
	return protocol.Thing{}
}

func (t *Tally) bandOf(confidence float64) *Band {
	index := int(confidence * float64(len(t.bands)))
	return &t.bands[min(index, len(t.bands)-1)]
}

// Score is a tally's result. A share of nothing is 0.
type Score struct {
	Label       protocol.Label `json:"label"`
	Present     int            `json:"present"` // Present and Absent count frames.
	Absent      int            `json:"absent"`
	Overlap     float64        `json:"overlap"`
	Precision   float64        `json:"precision"`
	Recall      float64        `json:"recall"`
	F1          float64        `json:"f1"`
	FalseClaims float64        `json:"false_claims"`
	Reliability []Band         `json:"reliability"`
}

// Score returns the result so far.
func (t *Tally) Score() Score {
	share := func(part float64, of int) float64 { return scene.Round(part / float64(max(of, 1))) }
	hits := float64(t.hits)
	score := Score{
		Label:       t.Label,
		Present:     t.present,
		Absent:      t.absent,
		Overlap:     share(t.overlapSum, t.present),
		Precision:   share(hits, t.detections),
		Recall:      share(hits, t.present),
		F1:          share(2*hits, t.detections+t.present),
		FalseClaims: share(float64(t.falsePositives), t.absent),
		Reliability: []Band{},
	}
	for _, sums := range t.bands {
		if sums.Sights > 0 {
			score.Reliability = append(score.Reliability, Band{
				Sights:     sums.Sights,
				Confidence: share(sums.Confidence, sums.Sights),
				Hits:       share(sums.Hits, sums.Sights),
			})
		}
	}
	return score
}

func (s Score) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Frames:        %d with %q, and %d without\n", s.Present, string(s.Label), s.Absent)
	fmt.Fprintf(&out, "Mean overlap:  %.3f\n", s.Overlap)
	fmt.Fprintf(&out, "F1:            %.3f (precision %.3f, recall %.3f, at an overlap of %v)\n",
		s.F1, s.Precision, s.Recall, hitOverlap)
	if s.Absent > 0 {
		fmt.Fprintf(&out, "False claims:  %.1f%% of the frames without it\n", 100*s.FalseClaims)
	}
	for _, b := range s.Reliability {
		fmt.Fprintf(&out, "At a confidence of %3.0f%%, %3.0f%% were hits, out of %d\n", 100*b.Confidence, 100*b.Hits, b.Sights)
	}
	return out.String()
}
