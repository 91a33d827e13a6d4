package paper

import (
	"image"

	"golang.org/x/image/draw"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"wwn/brain"
)

// drawWeights is figure 9: the bottom-up weights of the first neuron at each place, area by area.
func drawWeights(path string, learned brain.Snapshot) error {
	const columns, pitch, pixels = 2, 1.08, 640
	p := plot.New()
	p.HideAxes()
	portraits := learned.Portraits()
	var titles plotter.XYLabels
	for i, portrait := range portraits {
		large := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
		draw.NearestNeighbor.Scale(large, large.Rect, portrait.Weights, portrait.Weights.Rect, draw.Src, nil)
		x, y := pitch*float64(i%columns), -pitch*float64(i/columns)
		p.Add(plotter.NewImage(large, x, y, x+1, y+1))
		titles.XYs = append(titles.XYs, plotter.XY{X: x, Y: y + 1.015})
		titles.Labels = append(titles.Labels, portrait.Title)
	}
	labels, err := plotter.NewLabels(titles)
	if err != nil {
		return err
	}
	p.Add(labels)
	const inch = 5 * vg.Inch
	return p.Save(inch*vg.Length(p.X.Max-p.X.Min), inch*vg.Length(p.Y.Max-p.Y.Min), path)
}
