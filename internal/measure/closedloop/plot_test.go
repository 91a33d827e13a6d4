package closedloop

import (
	"flag"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

var figures = flag.String("figures", "", "the folder to draw the benchmarks' plots in")

// draw plots pan over time: the target's, ours, and a PID's if there is one.
func draw(t testing.TB, name string, ours, pid trace) {
	if *figures == "" {
		return
	}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text, p.Legend.Top = "seconds", "pan, degrees", true
	p.Add(plotter.NewGrid())
	add := func(title string, of trace, c color.RGBA, width vg.Length, value func(sample) float64) {
		var points plotter.XYs
		for _, s := range of {
			points = append(points, plotter.XY{X: s.seconds, Y: value(s)})
		}
		line, err := plotter.NewLine(points)
		require.NoError(t, err)
		line.Color, line.Width = c, width
		p.Add(line)
		p.Legend.Add(title, line)
	}
	blue, orange := color.RGBA{0, 100, 200, 255}, color.RGBA{230, 120, 0, 255}
	if pid == nil {
		add("target", ours, color.RGBA{170, 170, 170, 255}, 3, func(s sample) float64 { return float64(s.target.Pan) })
		add("head", ours, blue, 1.5, func(s sample) float64 { return float64(s.head.Pan) })
		p.Legend.Top = false
	} else {
		p.Y.Label.Text = "degrees off target"
		add("PID", pid, orange, 1.2, sample.off)
		add("wwn", ours, blue, 1.5, sample.off)
		p.Y.Min, p.Y.Max = 0, 1.3*p.Y.Max // room for the legend
	}
	p.Title.Text = name
	require.NoError(t, p.Save(16*vg.Centimeter, 6.5*vg.Centimeter, filepath.Join(*figures, "gaze-"+name+".png")))
}
