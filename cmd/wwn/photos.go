package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"wwn/agent"
	"wwn/configs"
	"wwn/teacher/photos"
)

// teachPhotos teaches the command's pictures to a brain file, or else to a running robot.
func (c *teachCommand) teachPhotos(ctx context.Context) error {
	if c.Brain != "" && (c.ID != "" || !c.Broker.IsZero()) {
		return errors.New("--brain teaches a file, and --id and --broker a running robot: give one or the other")
	}
	found, err := c.findPhotos()
	if err != nil {
		return err
	}
	// All are read first, since reaching the service means becoming its user, who may not read them.
	bar := progress(int64(len(found)), "pictures", true)
	var errands []errand
	for _, photo := range found {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		message, err := photo.Message()
		errands = append(errands, errand{photo.Path, message, err})
		_ = bar.Add(1) // A bar that cannot be drawn is no reason to stop.
	}
	_ = bar.Finish()
	describePhotos(errands)
	if c.Brain == "" {
		return c.teachRobot(ctx, errands, "pictures")
	}
	return c.teachFile(ctx, errands)
}

// describePhotos says which names are about to be taught, and warns of the pictures that have no box.
func describePhotos(errands []errand) {
	var labels, unboxed []string
	for _, each := range errands {
		if each.err != nil {
			continue
		}
		if label := strconv.Quote(string(each.message.Label)); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
		if each.message.Box == nil {
			unboxed = append(unboxed, each.origin)
		}
	}
	if len(labels) > 0 {
		fmt.Fprintf(os.Stderr, "Teaching %s.\n", strings.Join(labels, ", "))
	}
	if len(unboxed) > 0 {
		warn("pictures with no box: %d, such as %s. The middle of each is taken for the thing, which is found more surely from a box.", len(unboxed), unboxed[0])
	}
}

func (c *teachCommand) findPhotos() ([]photos.Photo, error) {
	found, err := photos.Find(c.Paths, c.Label)
	if err != nil || c.Box == "" {
		return found, err
	}
	if len(found) != 1 {
		return nil, errors.New("--box goes with one picture: for several, put a boxes.txt beside them")
	}
	box, err := photos.ParseBox(c.Box)
	found[0].Box = &box
	return found, err
}

// teachFile carries out errands on the command's brain file, and saves that whatever happens.
func (c *teachCommand) teachFile(ctx context.Context, errands []errand) error {
	s := configs.Defaults()
	if err := c.apply(&s); err != nil {
		return err
	}
	files := []usedFile{savedFile("--brain", c.Brain), inputFile("--config", c.Config)}
	for _, each := range errands {
		files = append(files, inputFile("a picture", each.origin))
	}
	if err := checkOverwrites(files...); err != nil {
		return err
	}
	engine, err := agent.New(agent.Options{Brain: s.Brain.Settings, File: c.Brain})
	if err != nil {
		return err
	}
	warnOfProblems(engine)
	engine.Subscribe(showPhotoProgress(c.Brain))
	taken, err := runErrands(ctx, errands, "pictures", engine.Do)
	if err := errors.Join(err, engine.Close()); err != nil {
		return err
	}
	if taken.refused > 0 {
		return errors.New(taken.String())
	}
	fmt.Fprintf(os.Stderr, "%s and saved in %s.\n", taken, c.Brain)
	return nil
}
