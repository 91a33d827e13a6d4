// Command rpicam-vid stands in for the real one in tests. It has a Camera Module 2 and a
// Module 3, and a USB camera that it lists and cannot run. It pads rows as the real one does.
//
// Each frame's brightness rises from left to right, and its colours are plain. These set its ways:
//
//	STANDIN_PAD    what rows are padded to (64, or 128 on a Pi 5)
//	STANDIN_FATE   a file, read at the start, that says "stall", "die", "silent" or "absent"
//	STANDIN_ARGS   a file to write its arguments to
package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"time"
)

const cameras = `Available cameras
-----------------
0 : imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]

1 : Webcam [1280x720] (/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0-046d:0825)
    Modes: 'MJPEG' : 640x480 [30.00 fps - (0, 0)/0x0 crop]

2 : imx708 [4608x2592 10-bit RGGB] (/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
`

func main() {
	list, flush := flag.Bool("list-cameras", false, ""), flag.Bool("flush", false, "")
	width, height, rate := flag.Int("width", 640, ""), flag.Int("height", 480, ""), flag.Float64("framerate", 30, "")
	timeout, codec, output := flag.Int("timeout", 5000, ""), flag.String("codec", "h264", ""), flag.String("output", "", "")
	_, _, _, _ = flag.Int("camera", 0, ""), flag.Int("verbose", 1, ""), flag.String("mode", "", ""), flag.Bool("nopreview", false, "")
	flag.String("exposure", "normal", "")
	flag.Parse()
	text, _ := os.ReadFile(os.Getenv("STANDIN_FATE"))
	switch fate := strings.TrimSpace(string(text)); {
	case *list && fate == "absent":
		fmt.Println("No cameras available!")
	case *list:
		fmt.Print(cameras)
	case *timeout != 0 || *codec != "yuv420" || *output != "-" || !*flush || (*width|*height)&1 != 0:
		fail("these are not the options for endless raw frames")
	case fate == "silent": // With a loose ribbon the real one tries again for ever.
		for range time.Tick(time.Second) {
			fmt.Fprintln(os.Stderr, "ERROR: Device timeout detected, attempting a restart!!!")
		}
	default:
		_ = os.WriteFile(os.Getenv("STANDIN_ARGS"), []byte(strings.Join(os.Args[1:], " ")), 0o600)
		film(frame(*width, *height), *rate, fate)
	}
}

func frame(width, height int) []byte {
	pad, _ := strconv.Atoi(os.Getenv("STANDIN_PAD"))
	pad = max(pad, 64)
	row := make([]byte, (width+pad-1)/pad*pad)
	for x := range width {
		row[x] = byte(255 * x / width)
	}
	chroma := len(row) * height / 4
	return append(append(bytes.Repeat(row, height), bytes.Repeat([]byte{100}, chroma)...), bytes.Repeat([]byte{200}, chroma)...)
}

func film(frame []byte, rate float64, fate string) {
	const lasts = 5 // frames
	for n, beat := 0, time.Tick(time.Duration(float64(time.Second)/rate)); ; n++ {
		<-beat
		if n == lasts && fate != "" {
			_, _ = os.Stdout.Write(frame[:len(frame)/3])
			if fate == "die" {
				fail("Camera frontend has timed out")
			}
			signal.Ignore(os.Interrupt)
			time.Sleep(time.Hour)
		}
		if _, err := os.Stdout.Write(frame); err != nil {
			return
		}
	}
}

func fail(why string) {
	fmt.Fprintf(os.Stderr, "[0:00:01.2] [7] INFO Camera camera_manager.cpp:327 libcamera\nERROR: *** %s ***\n", why)
	os.Exit(255)
}
