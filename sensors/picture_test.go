package sensors

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"wwn/scene"
)

func TestAMountingIsPutRight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, h := 2*rapid.IntRange(1, 30).Draw(t, "w"), 2*rapid.IntRange(1, 9).Draw(t, "h")
		m := Mounting{rapid.Bool().Draw(t, "upside down"), rapid.Bool().Draw(t, "mirrored")}
		var before, after scene.Frame
		before.Resize(w, h)
		dice := rand.NewChaCha8([32]byte{})
		for _, plane := range [][]byte{before.Y, before.Cb, before.Cr} {
			_, _ = dice.Read(plane)
		}
		after.Copy(&before)
		m.Right(&after)
		for i := range w * h {
			x, y := i%w, i/w
			if m.UpsideDown {
				x, y = w-1-x, h-1-y
			}
			if m.Mirrored {
				x = w - 1 - x
			}
			if before.YCbCrAt(x, y) != after.YCbCrAt(i%w, i/w) {
				t.Fatalf("pixel %d is wrong", i)
			}
		}
	})
}

func TestTheMetronomeTakesOutJitterAndFollowsAChange(t *testing.T) {
	for _, rate := range []time.Duration{10, 30, 60} {
		var m Metronome
		dice, due, last := rand.New(rand.NewPCG(1, 1)), time.Hour, time.Duration(0)
		for n := range 3000 {
			due += time.Second / rate
			if n >= 1000 { // the light dims, and the camera slows down
				due += time.Second / rate / 2
			}
			if n == 2000 { // a dropped frame
				due += time.Second / rate * 3 / 2
			}
			even := m.Even(due + time.Duration(dice.IntN(30)-15)*time.Millisecond)
			require.Greater(t, even, last)
			if last = even; n%1000 > 40 {
				require.InDelta(t, due.Seconds(), even.Seconds(), 0.008, "frame %d at %d a second", n, rate)
			}
		}
	}
}
