//go:build soak

package e2e

import (
	"encoding/json"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// muffled passes connections on to an address, and while it is silent swallows what they carry without closing them.
func muffled(t *testing.T, to string, silent *atomic.Bool) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	carry := func(to, from net.Conn) {
		for data := make([]byte, 1<<16); t.Context().Err() == nil; {
			for silent.Load() { // not even read, so that the sender's buffers fill
				time.Sleep(100 * time.Millisecond)
			}
			n, err := from.Read(data)
			if _, _ = to.Write(data[:n]); err != nil {
				break
			}
		}
		to.Close()
	}
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			if far, err := net.Dial("tcp", to); err == nil {
				go carry(far, near)
				go carry(near, far)
			}
		}
	}()
	return l.Addr().String()
}

// sawAlmostEveryFrame checks that following never paused.
func (w *teacher) sawAlmostEveryFrame() {
	frames, ticks := w.next().Frame, w.must("health", "").Health.Ticks
	w.t.Logf("it saw %d of %d frames", ticks, frames)
	require.Greater(w.t, float64(ticks), 0.97*float64(frames))
}

func TestSoakABrokerThatIsSilentForMinutes(t *testing.T) {
	var silent atomic.Bool
	address := freeAddress(t)
	startMosquitto(t, address)
	through := session.NewAddress(muffled(t, address, &silent))
	r := startRobot(t, "run", "--camera", "sim", "--head", "sim", "--broker", through.Reveal(), "--share-pictures")
	w := dial(t, through, "robot")
	w.teach("fish", "fish")
	w.must("watch", "")
	silent.Store(true)
	time.Sleep(150 * time.Second)
	silent.Store(false)
	r.printed(t, "the broker answers")
	eventually(t, "an answer", func() bool { return w.try("health", "") == nil })
	w.onTarget("fish", "fish")
	w.sawAlmostEveryFrame()
	require.Empty(t, w.state.Load().Problems)
}

// The program is built on a standard library whose wall clock jumps ten years, forwards and back, every three seconds.
func TestSoakAWallClockThatJumps(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	source, line := filepath.Join(strings.TrimSpace(string(root)), "src/time/time.go"), "\tmono -= startNano\n"
	text := string(read(t, source))
	require.Contains(t, text, line)
	jumpy := write(t, "time.go", strings.Replace(text, line, line+"\tsec += (mono/3e9%3 - 1) * 315360000\n", 1))
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{source: jumpy}})
	defer func(usual string) { wwn = usual }(wwn)
	wwn = filepath.Join(t.TempDir(), "wwn")
	require.NoError(t, goCommand("build", "-overlay", write(t, "overlay.json", string(overlay)), "-o", wwn, "./cmd/wwn"))

	r := startRobot(t, "run", "--camera", "sim", "--head", "sim")
	w, p := dial(t, r.as(protocol.Teacher), "robot"), openTablet(t, r.page+"#"+r.secret(protocol.Teacher), 1100, 700)
	revision := w.teach("fish", "fish")
	for began := time.Now(); time.Since(began) < 30*time.Second; revision = w.teach("fish", "fish") {
		w.onTarget("fish", "fish")
		w.until("a save", func(s *protocol.State) bool { return *s.Saved >= revision })
		p.shows("#seeing", "fish")
	}
	w.sawAlmostEveryFrame()
	dial(t, r.as(protocol.Viewer), "robot").until("the retained state", func(s *protocol.State) bool { return len(s.Labels) == 1 })
	require.NotContains(t, r.String(), "WARN")
}
