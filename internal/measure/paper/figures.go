package paper

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"wwn/brain"
)

// Heading is the head of the table whose rows are results.
const Heading = "epoch  alpha  order     recognition  location error  scale error  utilization"

// String returns the result as a row of the table.
func (r Result) String() string {
	return fmt.Sprintf("%5d  %5.2f  %-8s  %10.1f%%  %11.2f px  %8.2f px  %10.1f%%",
		r.Epoch, r.Alpha, r.order(), 100*r.Recognition, r.LocationError, r.ScaleError, 100*r.Utilization)
}

func (r Result) order() string {
	if r.Shuffled {
		return "shuffled"
	}
	return "sweeps"
}

// measure is what one of the paper's figures plots.
type measure struct {
	figure     int
	name, axis string
	of         func(Result) float64
}

func (m measure) epochFigure() string { return fmt.Sprintf("figure%d-%s.png", m.figure, m.name) }

func (m measure) alphaFigure() string { return "alpha-" + m.name + ".png" }

const weightsFigure = "figure9-weights.png"

// FigureNames returns the name of every file that Draw may write.
func FigureNames() []string {
	names := []string{weightsFigure}
	for _, m := range measures {
		names = append(names, m.epochFigure(), m.alphaFigure())
	}
	return names
}

// measures are the paper's figures 6 to 8.
var measures = []measure{
	{6, "recognition", "Recognition rate (%)", func(r Result) float64 { return 100 * r.Recognition }},
	{7, "scale-error", "Scale error (pixels)", func(r Result) float64 { return r.ScaleError }},
	{8, "location-error", "Location error (pixels)", func(r Result) float64 { return r.LocationError }},
}

// Draw writes figures 6 to 9 into a folder. With more than two alphas it also draws the last epoch against alpha.
func Draw(folder string, results []Result, learned brain.Snapshot) error {
	last := results[len(results)-1].Epoch
	final := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Epoch != last })
	errs := []error{drawWeights(filepath.Join(folder, weightsFigure), learned)}
	for _, m := range measures {
		errs = append(errs, drawLines(filepath.Join(folder, m.epochFigure()), "Epoch", m.axis, results,
			func(r Result) (string, float64, float64) {
				return fmt.Sprintf("α = %v, %s", r.Alpha, r.order()), float64(r.Epoch), m.of(r)
			}))
		if len(final) > 2 && !final[2].Shuffled {
			errs = append(errs, drawLines(filepath.Join(folder, m.alphaFigure()), "α", m.axis, final,
				func(r Result) (string, float64, float64) { return r.order(), r.Alpha, m.of(r) }))
		}
	}
	return errors.Join(errs...)
}

func drawLines(path, across, up string, results []Result, point func(Result) (line string, x, y float64)) error {
	var names []string
	lines, ticks := map[string]plotter.XYs{}, plot.ConstantTicks{}
	for _, r := range results {
		name, x, y := point(r)
		if lines[name] == nil {
			names = append(names, name)
		}
		if lines[name] = append(lines[name], plotter.XY{X: x, Y: y}); name == names[0] {
			ticks = append(ticks, plot.Tick{Value: x, Label: fmt.Sprint(x)})
		}
	}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = across, up
	p.Add(plotter.NewGrid())
	for i, name := range names {
		line, points, err := plotter.NewLinePoints(lines[name])
		if err != nil {
			return err
		}
		line.Color, line.Dashes, line.Width = plotutil.DarkColors[i%len(plotutil.DarkColors)], plotutil.Dashes(i/len(plotutil.DarkColors)), 1.5
		points.Color, points.Shape = line.Color, plotutil.Shape(i)
		p.Add(line, points)
		p.Legend.Add(name, line, points)
	}
	if len(ticks) <= 20 {
		p.X.Tick.Marker = ticks
	}
	p.Legend.Left = true // in a margin of its own, so that it covers no line
	p.Legend.Top, p.Y.Max = true, p.Y.Max+(p.Y.Max-p.Y.Min)*0.09*float64(len(names))
	return p.Save(6*vg.Inch, (3.6+0.1*vg.Length(len(names)))*vg.Inch, path)
}
