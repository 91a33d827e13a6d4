package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	if len(c.Alphas) == 0 || len(c.Alphas) > mostAlphas || slices.ContainsFunc(c.Alphas, func(a float64) bool { return !(a >= 0 && a <= 1) }) {
		return fmt.Errorf("--alphas takes up to %d numbers from 0 to 1, such as 0,0.15,0.3", mostAlphas)
	}
	return nil
}

func (c *paperCommand) Run(ctx context.Context) error {
	e, err := c.experiment()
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
		fmt.Printf("%d objects, %d cases, seed %d\n\n%s\n", len(e.Objects), e.Cases(), e.Seed, paper.Heading)
	}
	if c.Figures != "" { // now, and not after minutes of work
		if err := os.MkdirAll(c.Figures, 0o777); err != nil {
			return err
		}
	}
	bar := progress(int64(e.Ticks()), "ticks", true)
	e.Progress = func(ticks int) { _ = bar.Add(ticks) }
	var results []paper.Result
	learned, err := e.Run(ctx, func(r paper.Result) error {
		_, results = bar.Clear(), append(results, r)
		if c.JSON {
			return json.NewEncoder(os.Stdout).Encode(r)
		}
		_, err := fmt.Println(r)
		return err
	})
	if err = errors.Join(err, bar.Finish()); err != nil || c.Figures == "" {
		return err
	}
	if err := paper.Draw(c.Figures, results, learned); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "\nThe figures are in", c.Figures)
	return nil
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
		return fmt.Errorf("figures in %s would be read as pictures, and then overwritten: name another folder with --figures", c.Figures)
	}
	for _, name := range paper.FigureNames() {
		files = append(files, outputFile("the figure", filepath.Join(c.Figures, name)))
	}
	return checkOverwrites(files...)
}

func (c *paperCommand) experiment() (e *paper.Experiment, err error) {
	s := configs.Defaults()
	if err := c.apply(&s); err != nil {
		return nil, err
	}
	e = &paper.Experiment{
		Brain: s.Brain.Fixed, Epochs: c.Epochs, Alphas: slices.Compact(slices.Sorted(slices.Values(c.Alphas))),
		Shuffled: c.Shuffled, Drifting: c.Drifting, Seed: c.Seed,
	}
	if c.Objects == "" {
		e.Objects = paper.GeneratedObjects(c.Seed)
	} else if e.Objects, err = paper.ReadObjects(c.Objects); err != nil {
		return nil, err
	}
	if c.Backgrounds == "" {
		e.Backgrounds = paper.GeneratedBackgrounds(c.Seed)
	} else if e.Backgrounds, err = paper.ReadBackgrounds(c.Backgrounds); err != nil {
		return nil, err
	}
	if c.Extensions {
		e.Extend()
	}
	return e, nil
}
