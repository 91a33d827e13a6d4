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
)

// HelperName is the program that does all that needs OpenCV. It is a child
// process, so that a camera's hang or crash cannot take the robot down.
const HelperName = "wwn-opencv"

// HelperSubject is the environment variable that tells the helper what to
// open. A URL's password would show in a process list if it were an argument.
const HelperSubject = "WWN_OPENCV_SUBJECT"

// helper is a running wwn-opencv. It speaks y4m on its standard input or output.
type helper struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    io.Reader
	fed    bool
	stderr tail
	wait   func() error
}

func startHelper(ctx context.Context, subject string, args ...string) (h *helper, err error) {
	self, _ := os.Executable()
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), HelperName))
	if err != nil {
		if path, err = exec.LookPath(HelperName); err != nil {
			return nil, errors.New("all but .y4m files need " + HelperName + ", which is neither beside wwn nor on the PATH: install OpenCV (libopencv-dev) and run make build")
		}
	}
	h = &helper{cmd: exec.CommandContext(ctx, path, args...)}
	h.cmd.Env, h.cmd.Stderr = append(os.Environ(), HelperSubject+"="+subject), &h.stderr
	h.wait = sync.OnceValue(func() error {
		if err := h.cmd.Wait(); err != nil {
			return h.stderr.explain(err)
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

// Close lets a helper that was fed frames finish its file, and kills any other.
func (h *helper) Close() error {
	_ = h.in.Close() // fails only if the helper has gone, which wait reports
	if h.fed {
		return h.wait()
	}
	_, _ = h.cmd.Process.Kill(), h.wait()
	return nil
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1024
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-kept, 0):]
	return len(p), nil
}

// explain returns the helper's own last words. OpenCV's chatter is left out, as it quotes URLs whole.
func (t *tail) explain(exit error) error {
	const prefix = HelperName + ": error: "
	if at := bytes.LastIndex(*t, []byte(prefix)); at >= 0 {
		words, _, _ := bytes.Cut((*t)[at+len(prefix):], []byte("\n"))
		return errors.New(string(words))
	}
	return fmt.Errorf("%s failed: %w", HelperName, exit)
}
