package paper

import (
	"image"

	"golang.org/x/image/draw"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"wwn/brain"
)

// drawWeights draws figure 9: the bottom-up weights of the first neuron at each place, area by area.
func drawWeights(path string, learned brain.Snapshot) error {
	// The figure is a grid of panels, each one unit square.
	const (
		columns    = 2
		pitch      = 1.08 // Panels start this many units apart, which leaves room for their titles.
		pixels     = 640  // A panel is enlarged to this side, so that its weights stay sharp squares.
		unitLength = 5 * vg.Inch
	)
	figure := plot.New()
	figure.HideAxes()
	portraits := learned.Portraits()
	var titles plotter.XYLabels
	for i, portrait := range portraits {
		large := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
		draw.NearestNeighbor.Scale(large, large.Rect, portrait.Weights, portrait.Weights.Rect, draw.Src, nil)
		x, y := pitch*float64(i%columns), -pitch*float64(i/columns)
		figure.Add(plotter.NewImage(large, x, y, x+1, y+1))
		titles.XYs = append(titles.XYs, plotter.XY{X: x, Y: y + 1.015})
		titles.Labels = append(titles.Labels, portrait.Title)
	}
	labels, err := plotter.NewLabels(titles)
	if err != nil {
		return err
	}
	figure.Add(labels)
	width := unitLength * vg.Length(figure.X.Max-figure.X.Min)
	height := unitLength * vg.Length(figure.Y.Max-figure.Y.Min)
	return figure.Save(width, height, path)
}
