package sensors

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// HelperName is the program that does all that needs OpenCV. It is a child
// process, so that a camera's hang or crash cannot take the robot down.
const HelperName = "wwn-opencv"

// HelperSubject is the environment variable that tells the helper what to
// open. A URL's password would show in a process list if it were an argument.
const HelperSubject = "WWN_OPENCV_SUBJECT"

// helper is a running wwn-opencv or rpicam-vid. Frames go over its standard input or output.
type helper struct {
	abort    context.CancelFunc
	stdin    io.WriteCloser
	stdout   io.Reader
	stderr   errorLog
	hasInput bool         // hasInput is set once anything has been written to the helper.
	wait     func() error // wait waits for the helper to end, and returns the same outcome each time.
}

// startOpenCV starts wwn-opencv on a subject, which is a camera, a stream or a file.
func startOpenCV(ctx context.Context, subject string, args ...string) (*helper, error) {
	path, err := findOpenCV()
	if err != nil {
		return nil, err
	}
	return startHelper(ctx, program{
		path:        path,
		args:        args,
		env:         []string{HelperSubject + "=" + subject},
		stopSignal:  os.Kill,
		errorPrefix: HelperName + ": error: ",
	})
}

// findOpenCV returns the path of wwn-opencv. It looks beside this program first, and then on the PATH.
func findOpenCV() (string, error) {
	self, _ := os.Executable()
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), HelperName)); err == nil {
		return path, nil
	}
	if path, err := exec.LookPath(HelperName); err == nil {
		return path, nil
	}
	return "", errors.New("all but .y4m files need " + HelperName + ", which is neither beside wwn nor on the PATH: " +
		"install its package, or install OpenCV (libopencv-dev) and run make build")
}

// program is how to run a helper.
type program struct {
	path        string
	args, env   []string
	stopSignal  os.Signal
	errorPrefix string // errorPrefix is what the program prints before its own account of a failure.
}

// stopTimeout is how long a helper has to heed its signal before it is killed.
// A longer one lets a slow helper tidy up, and makes a hung one delay the robot more.
const stopTimeout = time.Second

func startHelper(ctx context.Context, p program) (h *helper, err error) {
	ctx, abort := context.WithCancel(ctx)
	defer func() {
		if err != nil {
			abort()
		}
	}()
	cmd := exec.CommandContext(ctx, p.path, p.args...)
	h = &helper{abort: abort}
	cmd.Env = append(os.Environ(), p.env...)
	cmd.Stderr = &h.stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(p.stopSignal) }
	cmd.WaitDelay = stopTimeout
	h.wait = sync.OnceValue(func() error {
		defer abort()
		if err := cmd.Wait(); err != nil {
			return h.stderr.lastError(p.errorPrefix, fmt.Errorf("%s failed: %w", filepath.Base(p.path), err))
		}
		return nil
	})
	h.stdin, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	h.stdout, err = cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return h, cmd.Start()
}

// Read reads the helper's output. That ends with the helper's own error if it failed, and otherwise with io.EOF.
func (h *helper) Read(p []byte) (int, error) {
	n, err := h.stdout.Read(p)
	if err == nil {
		return n, nil
	}
	if err := h.wait(); err != nil {
		return n, err
	}
	return n, io.EOF
}

// Write writes to the helper's input. If that fails, it returns the helper's own error where there is one.
func (h *helper) Write(p []byte) (int, error) {
	h.hasInput = true
	n, err := h.stdin.Write(p)
	if err != nil && h.wait() != nil {
		err = h.wait()
	}
	return n, err
}

// Close lets a helper that was fed frames finish its file, and stops any other.
func (h *helper) Close() error {
	_ = h.stdin.Close() // Closing fails only if the helper has gone, which wait reports.
	if h.hasInput {
		return h.wait()
	}
	h.abort()
	_ = h.wait()
	return nil
}

// errorLogBytes is how much of the end of a helper's standard error is kept.
// More finds an error behind more of OpenCV's logging, and is searched again on each write.
const errorLogBytes = 1024

// errorLog is what is kept of a helper's standard error. It may be read once the helper has ended.
type errorLog struct {
	tail   []byte
	damage string // damage is FFmpeg's first complaint of damaged data, if it has made one.
}

func (l *errorLog) Write(p []byte) (int, error) {
	l.tail = append(l.tail, p...)
	if l.damage == "" {
		if sign := signOfDamage.FindSubmatch(l.tail); sign != nil {
			l.damage = string(bytes.TrimSpace(sign[1]))
		}
	}
	l.tail = l.tail[max(len(l.tail)-errorLogBytes, 0):]
	return len(p), nil
}

// lastError returns the last message that follows the prefix, or the fallback if there is none.
// OpenCV's own logging is left out, as it quotes URLs whole.
func (l *errorLog) lastError(prefix string, fallback error) error {
	_, rest, found := bytes.CutLast(l.tail, []byte(prefix))
	if !found {
		return fallback
	}
	message, _, _ := bytes.Cut(rest, []byte("\n"))
	return errors.New(string(bytes.Trim(message, "* \r")))
}
