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

// metric is what one of the paper's figures plots.
type metric struct {
	figure     int
	name, axis string
	value      func(Result) float64
}

func (m metric) epochFigure() string { return fmt.Sprintf("figure%d-%s.png", m.figure, m.name) }

func (m metric) alphaFigure() string { return "alpha-" + m.name + ".png" }

const weightsFigure = "figure9-weights.png"

// FigureNames returns the name of every file that Draw may write.
func FigureNames() []string {
	names := []string{weightsFigure}
	for _, m := range metrics {
		names = append(names, m.epochFigure(), m.alphaFigure())
	}
	return names
}

// metrics are the paper's figures 6 to 8.
var metrics = []metric{
	{6, "recognition", "Recognition rate (%)", func(r Result) float64 { return 100 * r.Recognition }},
	{7, "scale-error", "Scale error (pixels)", func(r Result) float64 { return r.ScaleError }},
	{8, "location-error", "Location error (pixels)", func(r Result) float64 { return r.LocationError }},
}

// Draw writes figures 6 to 9 into a folder. With more than two alphas it also draws the last epoch against alpha.
func Draw(folder string, results []Result, learned brain.Snapshot) error {
	lastEpoch := results[len(results)-1].Epoch
	final := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Epoch != lastEpoch })
	// The shuffled tests come last, so a third result that is not shuffled means a third alpha.
	hasManyAlphas := len(final) > 2 && !final[2].Shuffled

	errs := []error{drawWeights(filepath.Join(folder, weightsFigure), learned)}
	for _, m := range metrics {
		errs = append(errs, m.drawByEpoch(folder, results))
		if hasManyAlphas {
			errs = append(errs, m.drawByAlpha(folder, final))
		}
	}
	return errors.Join(errs...)
}

// drawByEpoch plots the metric against the epoch, with a line for each alpha and order.
func (m metric) drawByEpoch(folder string, results []Result) error {
	chart := newLineChart("Epoch", m.axis)
	for _, r := range results {
		chart.add(fmt.Sprintf("α = %v, %s", r.Alpha, r.order()), float64(r.Epoch), m.value(r))
	}
	return chart.save(filepath.Join(folder, m.epochFigure()))
}

// drawByAlpha plots the metric against alpha, with a line for each order.
func (m metric) drawByAlpha(folder string, results []Result) error {
	chart := newLineChart("α", m.axis)
	for _, r := range results {
		chart.add(r.order(), r.Alpha, m.value(r))
	}
	return chart.save(filepath.Join(folder, m.alphaFigure()))
}

// lineChart collects named lines, and draws them in one figure.
type lineChart struct {
	xLabel, yLabel string
	names          []string // The names are in the order in which their lines began.
	lines          map[string]plotter.XYs
	ticks          plot.ConstantTicks // The x axis has a tick at each point of the first line.
}

func newLineChart(xLabel, yLabel string) *lineChart {
	return &lineChart{xLabel: xLabel, yLabel: yLabel, lines: map[string]plotter.XYs{}}
}

// add extends the named line by a point.
func (c *lineChart) add(name string, x, y float64) {
	if c.lines[name] == nil {
		c.names = append(c.names, name)
	}
	c.lines[name] = append(c.lines[name], plotter.XY{X: x, Y: y})
	if name == c.names[0] {
		c.ticks = append(c.ticks, plot.Tick{Value: x, Label: fmt.Sprint(x)})
	}
}

func (c *lineChart) save(path string) error {
	const (
		mostTicks = 20   // With more ticks than this the labels would crowd, so the library chooses its own.
		legendRow = 0.09 // Each row of the legend gets this share of the y range.
	)
	figure := plot.New()
	figure.X.Label.Text = c.xLabel
	figure.Y.Label.Text = c.yLabel
	figure.Add(plotter.NewGrid())
	colours := plotutil.DarkColors
	for i, name := range c.names {
		line, points, err := plotter.NewLinePoints(c.lines[name])
		if err != nil {
			return err
		}
		line.Color = colours[i%len(colours)]
		line.Dashes = plotutil.Dashes(i / len(colours))
		line.Width = 1.5
		points.Color = line.Color
		points.Shape = plotutil.Shape(i)
		figure.Add(line, points)
		figure.Legend.Add(name, line, points)
	}
	if len(c.ticks) <= mostTicks {
		figure.X.Tick.Marker = c.ticks
	}

	// The legend has a margin of its own above the lines, so that it covers none of them.
	figure.Legend.Left = true
	figure.Legend.Top = true
	figure.Y.Max += (figure.Y.Max - figure.Y.Min) * legendRow * float64(len(c.names))
	height := (3.6 + 0.1*vg.Length(len(c.names))) * vg.Inch
	return figure.Save(6*vg.Inch, height, path)
}
