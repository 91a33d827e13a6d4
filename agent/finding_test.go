package agent

import (
	"image/color"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/internal/measure/sim"
	"wwn/scene"
)

// relit returns what multiplies a frame's red and blue.
func relit(red, blue float64) func(*scene.Frame) {
	return func(f *scene.Frame) {
		for i := range f.Cb {
			r, g, b := color.YCbCrToRGB(f.Y[i/f.CStride*2*f.YStride+i%f.CStride*2], f.Cb[i], f.Cr[i])
			_, f.Cb[i], f.Cr[i] = color.RGBToYCbCr(byte(min(float64(r)*red, 255)), g, byte(min(float64(b)*blue, 255)))
		}
	}
}

func turnHue(f *scene.Frame, by scene.Degrees) {
	sin, cos := math.Sincos(by.Radians())
	level := func(v float64) byte { return byte(min(max(128.5+v, 0), 255)) }
	for i := range f.Cb {
		blue, red := float64(f.Cb[i])-128, float64(f.Cr[i])-128
		f.Cb[i], f.Cr[i] = level(blue*cos-red*sin), level(blue*sin+red*cos)
	}
}

func turnGrey(f *scene.Frame) {
	for i := range f.Cb {
		f.Cb[i], f.Cr[i] = 128, 128
	}
}

func TestTaughtOnceItIsFoundAnywhereAndAStrangerIsNot(t *testing.T) {
	t.Parallel()
	const tenthOfTheFrame = 6.5
	for name, c := range map[string]struct {
		taughtSize, size, roll scene.Degrees
		develop                func(*scene.Frame)
	}{
		"a quarter of the size": {taughtSize: 28, size: 7},
		"small, and then half":  {taughtSize: tenthOfTheFrame, size: tenthOfTheFrame / 2},
		"close up":              {taughtSize: 10, size: 24},
		"on its side":           {taughtSize: 12, size: 12, roll: 90},
		"upside down":           {taughtSize: 12, size: 12, roll: 180},
		"under a lamp":          {taughtSize: 12, size: 12, develop: relit(1.2, 0.75)},
		"in daylight":           {taughtSize: 12, size: 12, develop: relit(0.8, 1.25)},
		"by a night camera":     {taughtSize: 12, size: 12, develop: turnGrey},
	} {
		t.Run(name, func(t *testing.T) {
			const toys = 6
			var found, mistaken int
			for toy := range toys {
				home := stillWorld(t)
				require.NoError(t, home.Teach("toy", home.showToy(toy, sim.Placing{Size: c.taughtSize})))
				sees := func(shown int) bool {
					w := newWorld(t, uint64(2+toy))
					w.steering.isFollowingOff, w.memory = true, home.memory
					w.reboot()
					box := w.showToy(shown, sim.Placing{Bearing: scene.Pose{Pan: 9, Tilt: -4}, Size: c.size, Roll: c.roll})
					for range 20 {
						if c.develop != nil {
							c.develop(w.history.newest().frame)
						}
						w.act()
						w.receive()
					}
					return w.sight.Label != "" && (shown != toy || w.sight.Box.Overlap(box) > 0.5)
				}
				if sees(toy) {
					found++
				}
				if sees(toys + toy) {
					mistaken++
				}
			}
			t.Logf("found %d and mistook %d, of %d", found, mistaken, toys)
			require.GreaterOrEqual(t, found, toys-1)
			require.LessOrEqual(t, mistaken, 1)
		})
	}
}
