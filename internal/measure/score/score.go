package score

import (
	"fmt"
	"strings"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// hitOverlap is that from which a sight with the right name counts as a hit.
const hitOverlap = 0.5

// Tally adds up the sights of one thing.
type Tally struct {
	Label protocol.Label

	present, absent, claims, hits, falseClaims int
	overlap                                    float64
	bands                                      [5]Band
}

// Band is the sights whose confidence is in one fifth of its range.
type Band struct {
	Sights     int     `json:"sights"`
	Confidence float64 `json:"confidence"` // their mean
	Hits       float64 `json:"hits"`       // share of them
}

// Add scores one frame, whose true box is zero if the thing is absent. The thing may be attended, or among the others.
func (t *Tally) Add(truth scene.Box, sight protocol.Sight) {
	var claim protocol.Thing
	for _, thing := range append([]protocol.Thing{sight.Thing}, sight.Others...) {
		if thing.Label == t.Label && claim.Label == "" {
			claim = thing
		}
	}
	overlap := claim.Box.Overlap(truth)
	if truth.Area() > 0 {
		t.present, t.overlap = t.present+1, t.overlap+overlap
	} else if t.absent++; claim.Label != "" {
		t.falseClaims++
	}
	if claim.Label != "" {
		band := &t.bands[min(int(claim.Confidence*float64(len(t.bands))), len(t.bands)-1)]
		t.claims, band.Sights, band.Confidence = t.claims+1, band.Sights+1, band.Confidence+claim.Confidence
		if overlap >= hitOverlap {
			t.hits, band.Hits = t.hits+1, band.Hits+1
		}
	}
}

// Score is a tally's result. A share of nothing is 0.
type Score struct {
	Label       protocol.Label `json:"label"`
	Present     int            `json:"present"` // frames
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
	s := Score{
		t.Label, t.present, t.absent, share(t.overlap, t.present),
		share(hits, t.claims), share(hits, t.present), share(2*hits, t.claims+t.present), share(float64(t.falseClaims), t.absent), []Band{},
	}
	for _, b := range t.bands {
		if b.Sights > 0 {
			s.Reliability = append(s.Reliability, Band{b.Sights, share(b.Confidence, b.Sights), share(b.Hits, b.Sights)})
		}
	}
	return s
}

func (s Score) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Frames:        %d with %q, and %d without\nMean overlap:  %.3f\n", s.Present, string(s.Label), s.Absent, s.Overlap)
	fmt.Fprintf(&out, "F1:            %.3f (precision %.3f, recall %.3f, at an overlap of %v)\n", s.F1, s.Precision, s.Recall, hitOverlap)
	if s.Absent > 0 {
		fmt.Fprintf(&out, "False claims:  %.1f%% of the frames without it\n", 100*s.FalseClaims)
	}
	for _, b := range s.Reliability {
		fmt.Fprintf(&out, "At a confidence of %3.0f%%, %3.0f%% of %d sights were hits\n", 100*b.Confidence, 100*b.Hits, b.Sights)
	}
	return out.String()
}
