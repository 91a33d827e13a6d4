package sensors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"wwn/sensors/y4m"
)

const (
	rpicam      = "rpicam-vid"
	checkRibbon = "check that the ribbon is seated at both ends, the right way round"
	// silentRibbon is the advice for a camera that is listed and sends no frame. Listing
	// takes only the ribbon's control wires, and frames take its data wires too.
	silentRibbon = "the camera is listed, so its ribbon is probably loose or damaged: " +
		"switch off, seat both ends and the sensor's own small plug again, or try another ribbon"
	// rowMultiple is what rpicam-vid pads rows to on a Pi 5, and twice what it does on
	// the others. It does not say which, so only a width that needs no padding is safe.
	rowMultiple = 128
)

var errNoRpicam = errors.New("a ribbon camera needs " + rpicam + ": sudo apt install rpicam-apps-lite")

// ribbon is a camera on a Pi's own connector.
type ribbon struct {
	index int
	modes []sensorMode
}

// sensorMode is one way of reading a sensor. Small ones often see only its middle.
type sensorMode struct {
	width, height int
	rate          float64
	seen          int // pixels of the sensor that it covers
}

var (
	cameraLine = regexp.MustCompile(`^(\d+) : .*\((.*)\)`)
	modeLine   = regexp.MustCompile(`(\d+)x(\d+) \[([\d.]+) fps - \(\d+, \d+\)/(\d+)x(\d+) crop\]`)
)

// listRibbons returns the cameras that rpicam-vid lists, apart from those on USB, which it cannot run.
func listRibbons(ctx context.Context) (ribbons []ribbon, err error) {
	lister, err := startRpicam(ctx, "--list-cameras")
	if err != nil {
		return nil, err
	}
	defer lister.Close()
	list, err := io.ReadAll(io.LimitReader(lister, 1<<20))
	number := func(s string) int { n, _ := strconv.Atoi(s); return n } // the patterns admit only digits
	wanted := false
	for line := range strings.Lines(string(list)) {
		if c := cameraLine.FindStringSubmatch(line); c != nil {
			if wanted = !strings.Contains(c[2], "usb"); wanted {
				ribbons = append(ribbons, ribbon{index: number(c[1])})
			}
		} else if m := modeLine.FindStringSubmatch(line); m != nil && wanted {
			rate, _ := strconv.ParseFloat(m[3], 64)
			r := &ribbons[len(ribbons)-1]
			r.modes = append(r.modes, sensorMode{number(m[1]), number(m[2]), rate, number(m[4]) * number(m[5])})
		}
	}
	return ribbons, err
}

func startRpicam(ctx context.Context, args ...string) (*helper, error) {
	path, err := exec.LookPath(rpicam)
	if err != nil {
		return nil, errNoRpicam
	}
	return startHelper(ctx, program{path: path, args: args, stop: os.Interrupt, errorsBegin: "ERROR: "})
}

// mode returns the one with the widest view among those that are fast enough, and of those the lightest.
func (r ribbon) mode(rate float64) sensorMode {
	return slices.MaxFunc(r.modes, func(a, b sensorMode) int {
		return cmp.Or(cmp.Compare(min(a.rate, rate), min(b.rate, rate)), cmp.Compare(a.seen, b.seen), cmp.Compare(b.width, a.width))
	})
}

func openRibbon(ctx context.Context, s Settings) (io.ReadCloser, *y4m.Reader, error) {
	which, _ := s.Source.After(Ribbon)
	n, err := strconv.ParseUint(cmp.Or(which, "0"), 10, 8)
	if err != nil {
		return nil, nil, errors.New("the first ribbon camera is ribbon, and the second ribbon:1")
	}
	ribbons, err := listRibbons(ctx)
	if int(n) >= len(ribbons) {
		return nil, nil, cmp.Or(err, errors.New("there is no such camera: switch off, and "+checkRibbon))
	}
	args := []string{
		"--camera", strconv.Itoa(ribbons[n].index), "--timeout", "0", "--nopreview", "--verbose", "0", "--codec", "yuv420", "--flush",
		"--exposure", "short", // Indoors it would otherwise expose for a whole frame, and blur every turn of the head.
	}
	width, height := s.Size()
	if len(ribbons[n].modes) > 0 {
		m := ribbons[n].mode(s.Rate)
		args = append(args, "--mode", fmt.Sprintf("%d:%d", m.width, m.height))
		if s.Height == 0 {
			width, height = m.width, m.height
		}
	}
	f := y4m.Format{Width: (s.Width + rowMultiple - 1) / rowMultiple * rowMultiple, Rate: s.Rate}
	f.Height = 2 * int(math.Round(float64(f.Width*height)/float64(2*width)))
	camera, err := startRpicam(ctx, append(args, "--width", strconv.Itoa(f.Width), "--height", strconv.Itoa(f.Height), "--framerate", fmt.Sprint(f.Rate), "--output", "-")...)
	if err != nil {
		return nil, nil, err
	}
	return camera, y4m.NewBareReader(camera, f), nil
}

// timedOut matches the ways in which rpicam-vid and libcamera say that no frame came.
var timedOut = regexp.MustCompile(`(?i)timed out|timeout detected`)

// adviseOnRibbon adds the likely fix to the error of an open ribbon camera, if the error is that frames do not come.
func adviseOnRibbon(err error) error {
	if errors.Is(err, errNoFrame) || timedOut.MatchString(err.Error()) {
		return fmt.Errorf("%w; %s", err, silentRibbon)
	}
	return err
}
