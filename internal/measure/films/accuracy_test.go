package films_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"wwn/brain"
	"wwn/internal/measure/films"
	"wwn/scene"
)

// score is how a brain has followed some stars after one box. Frames in which a star is mostly hidden do not count.
type score struct {
	frames, onTarget, overlap float64
	// claims is the number of frames with a sight, of which so many were hits, and so many by the sum of its confidence.
	claims, hits, expectedHits float64
}

// follow teaches a film's star with one box, which is so many times too large, and scores the rest of the film.
func (s *score) follow(t *testing.T, film *films.Film, looseness float64) {
	b, err := brain.New(brain.Defaults())
	require.NoError(t, err)
	for number := range film.Frames {
		in := brain.Input{Frame: &scene.Frame{}}
		truth := film.Shoot(in.Frame, number)
		if number == 0 {
			in.Supervision = brain.ThisIs("star", truth.Box.Grown(looseness))
			if truth.Visible < 0.9 || b.Check(in.Frame, in.Supervision) != nil {
				return
			}
		}
		seen, err := b.See(in)
		require.NoError(t, err)
		if number > 0 {
			s.add(seen.Thing, truth)
		}
	}
}

func (s *score) add(seen brain.Thing, truth films.Truth) {
	count := func(sum *float64, isSo bool) {
		if isSo {
			*sum++
		}
	}
	isSeen := seen.Label != ""
	count(&s.claims, isSeen)
	count(&s.hits, isSeen && seen.Box.Overlap(truth.Box) >= 0.5)
	s.expectedHits += seen.Confidence
	if truth.Visible >= 0.5 {
		s.frames++
		s.overlap += seen.Box.Overlap(truth.Box)
		count(&s.onTarget, isSeen && truth.Box.Contains(seen.Box.Centre()))
	}
}

// Nothing was fitted or tuned on these films.
func TestOneBoxFollowsUnfittedFilms(t *testing.T) {
	for name, want := range map[string]struct{ looseness, overlap, onTarget float64 }{
		"exact": {1, 0.73, 0.9},
		"rough": {1.25, 0.58, 0.8},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var s score
			for i := range uint64(60) {
				s.follow(t, films.New(films.FirstUnfitted+i), want.looseness)
			}
			t.Logf("overlap %.3f, on target %.3f, confidence %.3f for %.3f",
				s.overlap/s.frames, s.onTarget/s.frames, s.expectedHits/s.claims, s.hits/s.claims)
			assert.Greater(t, s.overlap/s.frames, want.overlap)
			assert.Greater(t, s.onTarget/s.frames, want.onTarget)
			assert.InDelta(t, s.hits/s.claims, s.expectedHits/s.claims, 0.1)
		})
	}
}
