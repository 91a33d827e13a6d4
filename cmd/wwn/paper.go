package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"wwn/configs"
	"wwn/internal/measure/paper"
)

type paperCommand struct {
	Objects     string    `placeholder:"DIR" help:"A folder with a subfolder of PNG or JPEG pictures for each object (default: generated ones)."`
	Backgrounds string    `placeholder:"DIR" help:"A folder of PNG or JPEG pictures (default: generated ones)."`
	Epochs      int       `default:"10" help:"Passes over the training cases."`
	Extensions  bool      `help:"Turn on what goes beyond the paper."`
	Alphas      []float64 `default:"0,0.3" help:"The alphas to test at after each epoch."`
	Shuffled    bool      `help:"Also test with the cases in random order, so that the object does not stay put."`
	Drifting    bool      `help:"Test each sweep before one background that drifts, and not a new one for each case."`
	Seed        uint64    `default:"1" help:"Picks the order of the cases, the backgrounds and the generated pictures."`
	Figures     string    `placeholder:"DIR" help:"Where to draw figures 6 to 9 (default: figures, or none with --json)."`
	JSON        bool      `help:"Print a line of JSON for each test, in place of the table."`
	configFlag
}

func (c *paperCommand) Validate() error {
	const mostEpochs, mostAlphas = 1000, 32
	if c.Epochs < 1 || c.Epochs > mostEpochs {
		return fmt.Errorf("--epochs must be from 1 to %d", mostEpochs)
	}
	isOutOfRange := func(alpha float64) bool { return math.IsNaN(alpha) || alpha < 0 || alpha > 1 }
	if len(c.Alphas) == 0 || len(c.Alphas) > mostAlphas || slices.ContainsFunc(c.Alphas, isOutOfRange) {
		return fmt.Errorf("--alphas takes up to %d numbers from 0 to 1, such as 0,0.15,0.3", mostAlphas)
	}
	return nil
}

func (c *paperCommand) Run(ctx context.Context) error {
	experiment, err := c.experiment()
	if err != nil {
		return err
	}
	if !c.JSON {
		c.Figures = cmp.Or(c.Figures, "figures")
	}
	if err := c.checkPaths(); err != nil {
		return err
	}
	if !c.JSON {
		fmt.Printf("%d objects, %d cases, seed %d\n\n%s\n",
			len(experiment.Objects), experiment.Cases(), experiment.Seed, paper.Heading)
	}
	// The folder is made now, so that a failure does not come after minutes of work.
	if c.Figures != "" {
		if err := os.MkdirAll(c.Figures, 0o777); err != nil {
			return err
		}
	}
	bar := progress(int64(experiment.Ticks()), "ticks", true)
	experiment.Progress = func(ticks int) { _ = bar.Add(ticks) }
	var results []paper.Result
	learned, err := experiment.Run(ctx, func(result paper.Result) error {
		_ = bar.Clear()
		results = append(results, result)
		return c.printResult(result)
	})
	if err := errors.Join(err, bar.Finish()); err != nil {
		return err
	}
	if c.Figures == "" {
		return nil
	}
	if err := paper.Draw(c.Figures, results, learned); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "\nThe figures are in", c.Figures)
	return nil
}

func (c *paperCommand) printResult(result paper.Result) error {
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	_, err := fmt.Println(result)
	return err
}

// checkPaths refuses figures that would overwrite an input, or be taken for pictures by the next run.
func (c *paperCommand) checkPaths() error {
	files := []usedFile{inputFile("--config", c.Config)}
	for _, path := range paper.PicturePaths(c.Objects, c.Backgrounds) {
		files = append(files, inputFile("the picture", path))
	}
	if c.Figures == "" {
		return checkOverwrites(files...)
	}
	figures := realPath(c.Figures)
	amongBackgrounds := c.Backgrounds != "" && figures == realPath(c.Backgrounds)
	amongObjects := c.Objects != "" && filepath.Dir(figures) == realPath(c.Objects)
	if amongBackgrounds || amongObjects {
		return fmt.Errorf("figures in %s would be read as pictures, and then overwritten: name another folder with --figures",
			c.Figures)
	}
	for _, name := range paper.FigureNames() {
		files = append(files, outputFile("the figure", filepath.Join(c.Figures, name)))
	}
	return checkOverwrites(files...)
}

// experiment returns the experiment that the flags and the settings file describe.
func (c *paperCommand) experiment() (*paper.Experiment, error) {
	settings := configs.Defaults()
	if err := c.apply(&settings); err != nil {
		return nil, err
	}
	objects, err := c.loadObjects()
	if err != nil {
		return nil, err
	}
	backgrounds, err := c.loadBackgrounds()
	if err != nil {
		return nil, err
	}
	experiment := &paper.Experiment{
		Brain:       settings.Brain.Fixed,
		Objects:     objects,
		Backgrounds: backgrounds,
		Epochs:      c.Epochs,
		Alphas:      slices.Compact(slices.Sorted(slices.Values(c.Alphas))),
		Shuffled:    c.Shuffled,
		Drifting:    c.Drifting,
		Seed:        c.Seed,
	}
	if c.Extensions {
		experiment.Extend()
	}
	return experiment, nil
}

func (c *paperCommand) loadObjects() ([]paper.Object, error) {
	if c.Objects == "" {
		return paper.GeneratedObjects(c.Seed), nil
	}
	return paper.ReadObjects(c.Objects)
}

func (c *paperCommand) loadBackgrounds() (paper.Pictures, error) {
	if c.Backgrounds == "" {
		return paper.GeneratedBackgrounds(c.Seed), nil
	}
	return paper.ReadBackgrounds(c.Backgrounds)
}
