package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"wwn/configs"
	"wwn/effectors"
	"wwn/internal/host/prompt"
	"wwn/internal/host/service"
	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

type setupCommand struct {
	Head     effectors.Kind `placeholder:"KIND" help:"The kit: waveshare, arducam, pimoroni, pca9685, pwm or none. Without it, setup asks."`
	Mounting string         `enum:",upright,upside-down,mirrored,upside-down-mirrored" default:"" placeholder:"HOW" help:"The camera's: upright, upside-down, mirrored or upside-down-mirrored."`
	Yes      bool           `help:"Switch on I2C or PWM without asking, and leave the mounting as it is unless it is given."`

	asker *prompt.Asker
}

// mountings are in the order of two bits: upside down, and mirrored.
var mountings = []prompt.Choice{
	{Word: "upright"}, {Word: "upside-down", Meaning: "A ribbon camera is, if its ribbon leaves at the top"},
	{Word: "mirrored", Meaning: "Writing reads backwards"}, {Word: "upside-down-mirrored"},
}

const firstSettings = "# The robot's settings: robot.toml, under share/doc/wwn, lists them all.\n# After a change, run  sudo systemctl restart wwn\n"

func (c *setupCommand) Run(ctx context.Context) error {
	if err := service.CheckInstalled(ctx); err != nil {
		return err
	}
	c.asker = prompt.New(os.Stdin, os.Stdout)
	s := configs.Defaults()
	text := fmt.Appendf(nil, "%s\nid = \"robot-%s\" # its own, so that two can share a broker\n", firstSettings, strings.ToLower(rand.Text()[:4]))
	if service.IsSetUp() {
		if err := s.Read(service.Settings); err != nil {
			return err
		}
		text = s.Text()
	}
	text, err := c.interview(ctx, s, text)
	if errors.Is(err, prompt.ErrNoAnswer) {
		err = fmt.Errorf("%w: without a terminal, give --head and --yes", err)
	}
	if s = configs.Defaults(); err == nil {
		err = s.Parse(service.Settings, text)
	}
	if err == nil {
		err = checkBody(s)
	}
	if err == nil && s.Head.Kind.IsReal() {
		err = c.reachBoard(ctx, s.Head)
	}
	if err != nil {
		return err
	}
	fmt.Printf("\nStarting the robot, whose settings are in %s.\n", service.Settings)
	if err := service.Reconfigure(ctx, text); err != nil {
		return err
	}
	if err := service.Become(); err != nil {
		return err
	}
	return commission(ctx, s)
}

// interview asks what the flags have left open, and returns the settings file with the answers in it.
func (c *setupCommand) interview(ctx context.Context, s configs.Settings, text []byte) (_ []byte, err error) {
	kit, usual := string(c.Head), ""
	if service.IsSetUp() {
		usual = string(s.Head.Kind)
	}
	if kit == "" {
		var kits []prompt.Choice
		for _, k := range configs.Kits {
			kits = append(kits, prompt.Choice{Word: string(k), Meaning: configs.KitTitle(k)})
		}
		kits = append(kits, prompt.Choice{Word: string(effectors.None), Meaning: "A camera that does not move"})
		if kit, err = c.asker.Choose(ctx, "Which pan/tilt kit is it? Its servos will move, so check their plugs, and keep fingers and ribbon clear.", kits, usual); err != nil {
			return nil, err
		}
	}
	if own, to := s.OwnWiring(), effectors.Kind(kit); len(own) > 0 && to.IsReal() && to != s.Head.Kind {
		return nil, fmt.Errorf("%s sets %s, which may be wrong for another kit: take that out, or change head.kind there yourself", service.Settings, strings.Join(own, ", "))
	}
	bit := map[bool]int{true: 1}
	usual = mountings[bit[s.Camera.UpsideDown]+2*bit[s.Camera.Mirrored]].Word
	if c.Mounting == "" && !c.Yes {
		if c.Mounting, err = c.asker.Choose(ctx, "How is the camera mounted? If the picture turns out wrong, run setup again.", mountings, usual); err != nil {
			return nil, err
		}
	}
	bits := slices.IndexFunc(mountings, func(m prompt.Choice) bool { return m.Word == cmp.Or(c.Mounting, usual) })
	for _, edit := range [][2]string{{"head.kind", strconv.Quote(kit)}, {"camera.mirrored", fmt.Sprint(bits&2 != 0)}, {"camera.upside_down", fmt.Sprint(bits&1 != 0)}} {
		if text, err = configs.Edit(text, edit[0], edit[1]); err != nil {
			return nil, fmt.Errorf("%s: %w", service.Settings, err)
		}
	}
	return text, nil
}

// reachBoard makes sure that a kit's board answers, and offers to switch on what it is plugged into.
func (c *setupCommand) reachBoard(ctx context.Context, head effectors.Settings) error {
	board, err := effectors.Open(head)
	if err != nil {
		return err
	}
	agreed := func(question string) bool {
		if c.Yes {
			return true
		}
		yes, _ := c.asker.Agree(ctx, question) // no answer is a no
		return yes
	}
	switch err = board.Probe(); {
	case errors.Is(err, effectors.ErrNoI2C) && agreed("The kit needs I2C, which is off. Switch it on?"):
		if err := service.EnableI2C(ctx); err != nil {
			return err
		}
		for wait := 0; wait < 20 && errors.Is(err, effectors.ErrNoI2C); wait++ { // for its device to appear
			time.Sleep(100 * time.Millisecond)
			err = board.Probe()
		}
		if errors.Is(err, effectors.ErrNoI2C) {
			return errors.New("I2C will be on after a reboot: reboot, and run setup again")
		}
	case errors.Is(err, effectors.ErrNoPWM) && agreed("The servos need PWM on GPIO 12 and 13, which is off. Switch it on?"):
		return cmp.Or(service.AddToBoot(effectors.PWMOverlay), errors.New("PWM will be on after a reboot: reboot, and run setup again"))
	}
	return err
}

// commission calibrates the robot that has just been started, and pairs its owner. Pairing goes ahead whatever else is wrong.
func commission(ctx context.Context, s configs.Settings) error {
	const startsWithin = 30 * time.Second
	robot, err := connect(ctx, s, protocol.Owner)
	for began := time.Now(); err != nil && ctx.Err() == nil && time.Since(began) < startsWithin; robot, err = connect(ctx, s, protocol.Owner) {
		time.Sleep(200 * time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("the robot did not start: run  sudo wwn doctor  (%w)", err)
	}
	defer robot.Close()
	latest, _ := robot.Await(ctx, startsWithin, func(l client.Latest) bool { return l.Sight != nil || len(l.State.Problems) > 0 })
	if i := slices.IndexFunc(latest.State.Problems, func(p string) bool { return strings.HasPrefix(p, "camera: ") }); i >= 0 {
		err = fmt.Errorf("%s; then run setup again", latest.State.Problems[i])
	} else if s.Head.Kind != effectors.None {
		if err = calibrate(ctx, robot); err != nil {
			err = fmt.Errorf("%w; then run  sudo wwn calibrate", err)
		}
	}
	err = errors.Join(err, (&pairCommand{Roles: []protocol.Role{protocol.Owner}}).pair(s))
	if err == nil {
		fmt.Println("\nScan the code with a tablet on this network, drag a box round something, and name it.")
	}
	return err
}
