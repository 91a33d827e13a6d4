package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"wwn/scene"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

func TestEachKindOfOutageHasItsOwnWords(t *testing.T) {
	listen := freeAddress(t)
	boot := func() *robot { return startRobot(t, "run", "--camera", "sim", "--listen", listen) }
	r := boot()
	network := newRelay(t, portOf(r.page), 0)
	p := openTablet(t, network.page()+"#"+r.secret(protocol.Teacher), 1100, 700)
	p.shows("#seeing", "Nothing known")

	p.drag(scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2})
	resume := network.stall()
	p.shows("#trouble", "has gone silent")
	require.Empty(t, p.text("#seeing"))
	p.photograph("silent")
	time.Sleep(protocol.PinLease)
	resume()
	p.untroubled()
	p.shows("#outcome", "That picture is too old now")
	p.shows("#actions", "")

	require.NoError(t, r.stop(syscall.SIGTERM))
	p.shows("#trouble", "has been stopped")
	r = boot()
	p.shows("#outcome", "The robot has restarted")
	require.Error(t, r.stop(syscall.SIGKILL))
	p.shows("#trouble", "may have crashed")

	r = boot()
	w := dial(t, r.as(protocol.Teacher), "robot")
	w.awaitSave(w.teach("owl", "owl"))
	p.tap(".edit")
	p.tap("#forget")
	p.middleOf("#yes")
	require.NoError(t, r.cmd.Process.Signal(syscall.SIGSTOP))
	p.tap("#yes")
	eventually(t, "the request", func() bool { return p.sent("forget") == 1 })
	require.Error(t, r.stop(syscall.SIGKILL))
	boot()
	p.shows("#seeing", "owl")
	p.shows("#outcome", "may or may not have done this: forgetting “owl”")
}

func TestAHungRobotAndAWrongPasswordAreToldThroughABroker(t *testing.T) {
	address := freeAddress(t)
	broker := startMosquitto(t, address)
	r := startRobot(t, "demo", "--broker", address, "--share-pictures", "--allow-owner")
	server := startRobot(t, "teacher", "--broker", address)
	link, _, err := run(t, "pair", "--teacher", "viewer")
	require.NoError(t, err)
	p := openTablet(t, linkIn(link), 1100, 700)
	p.tap("#robots button", "demo")
	p.shows("#seeing", "fish")

	dial(t, session.NewAddress(address), "demo").must("set", `{"paused":true}`)
	for range 8 {
		time.Sleep(time.Second / 2)
		require.False(t, p.MustElement("#trouble").MustVisible(), "a paused robot sends no sights, and is not silent")
	}
	require.NoError(t, r.cmd.Process.Signal(syscall.SIGSTOP))
	p.shows("#trouble", "stopped answering")
	require.NotContains(t, broker.String(), "exceeded timeout", "the page knows before the broker does")
	require.NoError(t, r.cmd.Process.Signal(syscall.SIGCONT))
	p.untroubled()

	require.NoError(t, broker.stop(syscall.SIGTERM))
	startMosquitto(t, address, "allow_anonymous false")
	p.shows("#trouble", "refuses the user name or password")
	require.NoError(t, server.stop(syscall.SIGTERM))
	p.shows("#trouble", "The page's server has been stopped")
}

func TestALessonWhoseAnswerIsLostIsLearnedOnceAndSaidToBe(t *testing.T) {
	r := startRobot(t, "run", "--camera", "sim")
	network, w := newRelay(t, portOf(r.page), 0), dial(t, r.as(protocol.Viewer), "robot")
	p := openTablet(t, network.page()+"#"+r.secret(protocol.Teacher), 1100, 700)
	p.shows("#seeing", "Nothing known")
	p.box(w, "owl")
	network.isDeaf.Store(true)
	p.tap("#teach")
	w.until("the lesson", func(s *protocol.State) bool { return len(s.Labels) == 1 })
	p.shows("#trouble", "silent")
	network.isDeaf.Store(false)
	p.shows("#outcome", "Learned “thing 1”")
	w.knows("thing 1")
}

func TestALessonThatAPowerCutLosesIsToldOf(t *testing.T) {
	listen, file := freeAddress(t), filepath.Join(t.TempDir(), "brain")
	boot := func() *robot { return startRobot(t, "run", "--camera", "sim", "--listen", listen, "--brain", file) }
	r := boot()
	w, p := dial(t, r.as(protocol.Viewer), "robot"), openTablet(t, r.page+"#"+r.secret(protocol.Teacher), 390, 844)
	p.shows("#seeing", "Nothing known")
	p.box(w, "owl")
	p.Keyboard.MustType('o', input.Enter)
	p.shows("#saved", "Saved.")

	require.NoError(t, os.MkdirAll(file+".new/in-the-way", 0o700))
	p.box(w, "kite")
	p.Keyboard.MustType('k', input.Enter)
	p.shows("#saved", "Saving…")
	require.Error(t, r.stop(syscall.SIGKILL))
	require.NoError(t, os.RemoveAll(file+".new"))
	boot()
	p.shows("#lost", "it is lost: teaching “k”. Please")
	p.photograph("lost")
	p.MustReload()
	p.tap("#lost-seen")
	eventually(t, "it to be put away", func() bool { return !p.MustElement("#lost").MustVisible() })
}

func TestLearningAndFollowingAreShownOnlyWhileTheyLast(t *testing.T) {
	demo := startRobot(t, "demo")
	w, p := dial(t, demo.broker, "demo"), openTablet(t, demo.page, 1100, 700)
	p.shows("#seeing", "Following fish")
	p.hold("#keep")
	p.shows("#outcome", "Learning “fish”")
	w.must("set", `{"learning":"nothing"}`)
	p.shows("#outcome", "It has stopped learning “fish”")
	p.Touch.MustEnd()
	w.must("set", `{"learning":"everything","paused":true}`)
	p.hold("#keep")
	p.shows("#outcome", "It is not learning “fish”: the robot is paused")
	p.Touch.MustEnd()
	w.must("set", `{"paused":false}`)

	p.shows("#follow[aria-pressed=true]", "")
	w.must("head", `{"do":"stop"}`)
	p.shows("#follow[aria-pressed=false]", "")
	p.shows("#seeing", "Sees fish")
	p.tap("#follow")
	w.onTarget("fish", "fish")
}
