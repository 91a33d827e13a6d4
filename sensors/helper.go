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
	abort  context.CancelFunc
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    io.Reader
	fed    bool
	stderr errorLog
	wait   func() error
}

func startOpenCV(ctx context.Context, subject string, args ...string) (*helper, error) {
	self, _ := os.Executable()
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), HelperName))
	if err != nil {
		if path, err = exec.LookPath(HelperName); err != nil {
			return nil, errors.New("all but .y4m files need " + HelperName + ", which is neither beside wwn nor on the PATH: install its package, or install OpenCV (libopencv-dev) and run make build")
		}
	}
	return startHelper(ctx, program{path, args, []string{HelperSubject + "=" + subject}, os.Kill, HelperName + ": error: "})
}

// program is how to run a helper.
type program struct {
	path        string
	args, env   []string
	stop        os.Signal
	errorsBegin string // the words before its own account of a failure
}

// stopWithin is how long a helper has to heed its signal, before it is killed.
const stopWithin = time.Second

func startHelper(ctx context.Context, p program) (h *helper, err error) {
	ctx, abort := context.WithCancel(ctx)
	h = &helper{cmd: exec.CommandContext(ctx, p.path, p.args...), abort: abort}
	h.cmd.Env, h.cmd.Stderr = append(os.Environ(), p.env...), &h.stderr
	h.cmd.Cancel, h.cmd.WaitDelay = func() error { return h.cmd.Process.Signal(p.stop) }, stopWithin
	h.wait = sync.OnceValue(func() error {
		defer abort()
		if err := h.cmd.Wait(); err != nil {
			return h.stderr.explain(p.errorsBegin, fmt.Errorf("%s failed: %w", filepath.Base(p.path), err))
		}
		return nil
	})
	if h.in, err = h.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if h.out, err = h.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	return h, h.cmd.Start()
}

// Read ends with the helper's own error, if it failed.
func (h *helper) Read(p []byte) (int, error) {
	n, err := h.out.Read(p)
	if err != nil {
		if err = h.wait(); err == nil {
			err = io.EOF
		}
	}
	return n, err
}

func (h *helper) Write(p []byte) (int, error) {
	h.fed = true
	n, err := h.in.Write(p)
	if err != nil && h.wait() != nil {
		err = h.wait()
	}
	return n, err
}

// Close lets a helper that was fed frames finish its file, and stops any other.
func (h *helper) Close() error {
	_ = h.in.Close() // fails only if the helper has gone, which wait reports
	if h.fed {
		return h.wait()
	}
	h.abort()
	_ = h.wait()
	return nil
}

// errorLog is what is kept of a helper's standard error. It may be read once the helper has ended.
type errorLog struct {
	tail   []byte
	damage string // This is FFmpeg's first complaint of damaged data, if it has made one.
}

func (l *errorLog) Write(p []byte) (int, error) {
	const kept = 1024
	l.tail = append(l.tail, p...)
	if l.damage == "" {
		if sign := signOfDamage.FindSubmatch(l.tail); sign != nil {
			l.damage = string(bytes.TrimSpace(sign[1]))
		}
	}
	l.tail = l.tail[max(len(l.tail)-kept, 0):]
	return len(p), nil
}

// explain returns the helper's own last words. OpenCV's chatter is left out, as it quotes URLs whole.
func (l *errorLog) explain(prefix string, otherwise error) error {
	if at := bytes.LastIndex(l.tail, []byte(prefix)); at >= 0 {
		words, _, _ := bytes.Cut(l.tail[at+len(prefix):], []byte("\n"))
		return errors.New(string(bytes.Trim(words, "* \r")))
	}
	return otherwise
}
