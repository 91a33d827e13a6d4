package films_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"wwn/internal/measure/films"
	"wwn/scene"
)

func TestASeedAlwaysGivesTheSameFrames(t *testing.T) {
	var first, again, other scene.Frame
	film := films.New(7)
	film.Shoot(&first, 20)
	film.Shoot(&again, 3)
	film.Shoot(&again, 20)
	require.Equal(t, first, again, "a frame does not depend on those shot before it")
	films.New(7).Shoot(&again, 20)
	require.Equal(t, first, again)
	films.New(8).Shoot(&other, 20)
	require.NotEqual(t, first.Y, other.Y)
}

func TestTheTrueBoxIsRoundTheMask(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		film := films.New(rapid.Uint64().Draw(t, "seed"))
		truth := film.Shoot(&scene.Frame{}, rapid.IntRange(0, film.Frames-1).Draw(t, "frame"))
		require.InDelta(t, 0.5, truth.Visible, 0.501)
		require.Equal(t, truth.Visible > 0, slices.Max(truth.Mask) > 0 && truth.Box.Area() > 0)
		const rim = 2.0 / films.Height
		round := scene.Around(truth.Box.Centre(), truth.Box.W+2*rim, truth.Box.H+2*rim)
		for i, share := range truth.Mask {
			at := scene.Point{X: (float64(i%films.Width) + 0.5) / films.Width, Y: (float64(i/films.Width) + 0.5) / films.Height}
			if share > 0.5 && !round.Contains(at) {
				t.Fatalf("the star shows at %v, outside %v", at, truth.Box)
			}
		}
	})
}
