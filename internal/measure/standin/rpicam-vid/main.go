// Command rpicam-vid stands in for the real one in tests. It has a Camera Module 2 and a
// Module 3, and a USB camera that it lists and cannot run. It pads rows as the real one does.
//
// Each frame's brightness rises from left to right, and its colours are plain. These environment variables control it:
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
	"slices"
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
	list := flag.Bool("list-cameras", false, "")
	flush := flag.Bool("flush", false, "")
	width := flag.Int("width", 640, "")
	height := flag.Int("height", 480, "")
	rate := flag.Float64("framerate", 30, "")
	timeout := flag.Int("timeout", 5000, "")
	codec := flag.String("codec", "h264", "")
	output := flag.String("output", "", "")
	// The remaining flags are accepted and ignored.
	flag.Int("camera", 0, "")
	flag.Int("verbose", 1, "")
	flag.String("mode", "", "")
	flag.Bool("nopreview", false, "")
	flag.String("exposure", "normal", "")
	flag.Parse()

	text, _ := os.ReadFile(os.Getenv("STANDIN_FATE"))
	fate := strings.TrimSpace(string(text))
	isEndlessRaw := *timeout == 0 && *codec == "yuv420" && *output == "-" && *flush
	isEvenSize := *width%2 == 0 && *height%2 == 0
	switch {
	case *list && fate == "absent":
		fmt.Println("No cameras available!")
	case *list:
		fmt.Print(cameras)
	case !isEndlessRaw || !isEvenSize:
		fail("these are not the options for endless raw frames")
	case fate == "silent": // With a loose ribbon the real one tries again for ever.
		for range time.Tick(time.Second) {
			fmt.Fprintln(os.Stderr, "ERROR: Device timeout detected, attempting a restart!!!")
		}
	default:
		_ = os.WriteFile(os.Getenv("STANDIN_ARGS"), []byte(strings.Join(os.Args[1:], " ")), 0o600)
		stream(makeFrame(*width, *height), *rate, fate)
	}
}

// makeFrame returns a YUV 4:2:0 frame with padded rows.
func makeFrame(width, height int) []byte {
	pad, _ := strconv.Atoi(os.Getenv("STANDIN_PAD"))
	pad = max(pad, 64)
	stride := (width + pad - 1) / pad * pad
	row := make([]byte, stride)
	for x := range width {
		row[x] = byte(255 * x / width)
	}
	chromaSize := stride * height / 4
	luma := bytes.Repeat(row, height)
	cb := bytes.Repeat([]byte{100}, chromaSize)
	cr := bytes.Repeat([]byte{200}, chromaSize)
	return slices.Concat(luma, cb, cr)
}

// stream writes the frame over and over. With a fate, it soon writes part of a frame and then dies or stalls.
func stream(frame []byte, rate float64, fate string) {
	const goodFrames = 5
	ticker := time.Tick(time.Duration(float64(time.Second) / rate))
	for written := 0; ; written++ {
		<-ticker
		if written == goodFrames && fate != "" {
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
