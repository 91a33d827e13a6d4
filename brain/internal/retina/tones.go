package retina

import (
	"wwn/brain/internal/vec"
	"wwn/scene"
)

const (
	greyGain   = 0.1  // weight of grey contrast beside the edges
	greyFloor  = 0.02 // contrast under which it fades
	colourGain = 1    // weight of colour beside the edges
	colourBlur = 0.8  // share of the 7 x 7 blur taken away
	darkness   = 0.1  // added to brightness, so that the noise of dark pixels is not vivid colour
)

var box7 = []float32{1.0 / 7, 1.0 / 7, 1.0 / 7, 1.0 / 7, 1.0 / 7, 1.0 / 7, 1.0 / 7}

// Red against green, blue against yellow and the light, for each unit of Cb and of Cr.
const (
	redCb, redCr     = 0.344, 2.116
	blueCb, blueCr   = 1.944, -0.344
	lightCb, lightCr = 1.428, 0.688
)

// opponents returns red against green and blue against yellow, as shares of the light, so
// that they hold in shade. Cb and Cr are about their zero, and floor is added to the light.
func opponents(y, cb, cr, floor float32) (redGreen, blueYellow float32) {
	light := 3*y + lightCb*cb + lightCr*cr
	if light < 0 { // max would also look for NaN
		light = 0
	}
	share := 1 / (light + floor)
	return (redCb*cb + redCr*cr) * share, (blueCb*cb + blueCr*cr) * share
}

// tones computes the grey and colour channels, from one sample a cell.
type tones struct {
	stride          int
	light           float32
	planes, blurred [4][]float32 // grey, red-green, blue-yellow, grey squared
	scratch         []float32
}

func (t *tones) compute(r *Resampler, f *scene.Frame, w Window, wide, high int, light float32) {
	n := wide * high
	t.light = light
	t.stride, t.scratch = wide, vec.Sized(t.scratch, n)
	for i := range t.planes {
		t.planes[i], t.blurred[i] = vec.Sized(t.planes[i], n), vec.Sized(t.blurred[i], n)
	}
	for c := Luma; c <= Red; c++ {
		r.Resample(t.planes[c], wide, high, f, c, w)
	}
	blue, red, squared := t.planes[Blue], t.planes[Red], t.planes[3]
	for i, grey := range t.planes[Luma] {
		blue[i], red[i] = opponents(grey, blue[i]-128.0/255, red[i]-128.0/255, darkness*light)
		squared[i] = grey * grey
	}
	for i, plane := range t.planes {
		blur(t.blurred[i], t.scratch, plane, wide, 1, box7)
	}
}

// write fills the tone channels of one row of a view.
func (t *tones) write(cells []float32, row int) {
	for col := range len(cells) / Depth {
		around, here := row*t.stride+col, (row+rim)*t.stride+col+rim
		mean := t.blurred[0][around]
		spread := vec.Sqrt(max(t.blurred[3][around]-mean*mean, 0))
		*(*[4]float32)(cells[col*Depth+vec.CellBins:]) = [4]float32{
			greyGain * (t.planes[0][here] - mean) / (spread + greyFloor*t.light),
			colourGain * (t.planes[1][here] - colourBlur*t.blurred[1][around]),
			colourGain * (t.planes[2][here] - colourBlur*t.blurred[2][around]),
		}
	}
}
