package e2e

import (
	"bytes"
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/internal/measure/bench"
	"wwn/internal/measure/needs"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// setAside returns the names in each brain that is set aside, newest first.
func (w *teacher) setAside() (names [][]string) {
	for _, aside := range w.state.Load().SetAside {
		names = append(names, aside.Labels)
	}
	return names
}

func (w *teacher) awaitSave(revision int64) {
	w.t.Helper()
	w.until("a save", func(s *protocol.State) bool { return *s.Saved >= revision })
}

// brainOf returns the path of a brain with some names, each taught some unlike views, as far as it has room.
func brainOf(t testing.TB, names, views int) string {
	harness, err := bench.New(320, 240, 1)
	require.NoError(t, err)
	for toy := range names * views {
		clip, err := harness.Film(t.Context(), toy, 1)
		require.NoError(t, err)
		clip.Label = protocol.Label(fmt.Sprint("toy ", toy%names))
		if _, _, err = harness.Tick(clip, true); err != nil {
			require.Regexp(t, "no room|is full", err.Error())
		}
	}
	return saveBrain(t, harness.Engine)
}

// largeBrain returns the path of a brain of twelve names that does not fit in a usual MQTT packet.
func largeBrain(t *testing.T) string {
	path := brainOf(t, 12, 10)
	require.Greater(t, len(read(t, path)), 2_000_000)
	return path
}

func TestTheOwnerManagesTheBrainAndNoneIsLost(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, s site) {
		w := dial(t, s.as(protocol.Owner), "robot")
		w.teach("fish", "fish")
		fish := w.download()
		w.must("new", "")
		w.must("new", "")
		require.Equal(t, [][]string{{"fish"}}, w.setAside(), "a brain that knows nothing is not kept")
		w.must("restore", "")
		w.knows("fish")
		w.must("forget", `{"label":"fish"}`)

		w.teach("owl", "owl")
		w.must("new", "")
		require.NoError(t, w.upload("merge", fish))
		require.NoError(t, w.upload("replace", fish))
		w.must("restore", "")
		w.must("restore", "")
		w.must("new", "")
		require.Equal(t, [][]string{{"fish"}, {"fish"}, {"owl"}}, w.setAside())
		owl := w.state.Load().SetAside[2].ID
		pictures := w.must("thumbnails", fmt.Sprintf(`{"id":%d}`, owl)).Pictures
		require.Equal(t, "owl", pictures[0].Title)
		_, _, err := image.Decode(bytes.NewReader(pictures[0].Image))
		require.NoError(t, err)
		w.must("restore", fmt.Sprintf(`{"id":%d}`, owl))
		w.knows("owl")
		require.ErrorContains(t, w.try("restore", fmt.Sprintf(`{"id":%d}`, owl)), "no brain with the id")

		require.ErrorContains(t, w.upload("replace", fish[:len(fish)-9]), "damaged")
		require.ErrorContains(t, w.upload("merge", []byte("a letter")), "not a brain file")
		w.must("set", `{"learning":"nothing"}`)
		require.ErrorContains(t, w.upload("merge", fish), "learning is switched off")
		w.knows("owl")
		w.must("set", `{"learning":"everything"}`)
		require.NoError(t, w.upload("merge", fish))
		require.NoError(t, w.upload("merge", fish))
		w.knows("owl", "fish")
		w.must("lesson", `{"say":"look-for","label":"fish"}`)
		w.onTarget("fish", "fish")

		w.must("forget", `{"label":"fish"}`)
		require.Equal(t, [][]string{{"owl"}}, w.setAside())
	})
}

func TestTheLastTenBrainsOutlastAPowerCut(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "brain")
	r := startRobot(t, "run", "--camera", "sim", "--brain", file)
	w := dial(t, r.as(protocol.Owner), "robot")
	var want [][]string
	var revision int64
	for n := range 12 {
		w.teach("owl", protocol.Label(fmt.Sprint("owl ", n)))
		revision = w.must("new", "").Revision
		want = append([][]string{{fmt.Sprint("owl ", n)}}, want[:min(len(want), 9)]...)
	}
	w.awaitSave(revision)
	require.Error(t, r.stop(syscall.SIGKILL))

	w = dial(t, startRobot(t, "run", "--camera", "sim", "--brain", file).as(protocol.Owner), "robot")
	w.next()
	require.Equal(t, want, w.setAside())
	files, _ := filepath.Glob(file + ".set-aside/*")
	require.Len(t, files, 10)
	w.must("restore", fmt.Sprintf(`{"id":%d}`, w.state.Load().SetAside[9].ID))
	eventually(t, "the oldest owl", func() bool { return w.next().Label == "owl 2" })
}

func TestADamagedSetAsideBrainDoesNotHoldUpSaving(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "brain")
	w := dial(t, startRobot(t, "run", "--camera", "sim", "--brain", file).as(protocol.Owner), "robot")
	w.teach("owl", "owl")
	w.teach("kite", "kite")
	w.awaitSave(w.must("new", "").Revision)
	files, _ := filepath.Glob(file + ".set-aside/*")
	require.NoError(t, syscall.Truncate(files[0], 1000))
	w.must("forget", `{"label":"owl"}`)
	w.awaitSave(w.teach("fish", "fish"))
	w.until("the damage", troubled(filepath.Base(files[0])+" still holds what was forgotten"))
	require.ErrorContains(t, w.try("restore", ""), "damaged")
	w.knows("fish")
}

func TestABrokersPacketLimitStopsNeitherTheRobotNorThePage(t *testing.T) {
	address, file := freeAddress(t), largeBrain(t)
	startMosquitto(t, address, "allow_anonymous true", "max_packet_size 2000000")
	r := startRobotWith(t, "brain.learning = 'lessons'", "run", "--camera", "sim", "--broker", address, "--brain", file, "--share-pictures", "--allow-owner")
	w := dial(t, session.NewAddress(address), "robot")
	w.next()

	whole := newWire(t, session.NewAddress(address))
	whole.send("request/download", "")
	require.Regexp(t, "does not take a message.*in parts", whole.await("response/download", 1)[0])
	whole.await("sight", len(whole.on("sight"))+30)

	p, folder := openTablet(t, r.page+"#"+r.secret(protocol.Owner), 1100, 700), t.TempDir()
	p.tap("#tabs button", "Owner")
	downloaded := p.Browser().WaitDownload(folder)
	p.tap("#download")
	copied := filepath.Join(folder, downloaded().GUID)
	require.True(t, bytes.Equal(read(t, file), read(t, copied)))
	w.must("new", "")
	p.choose("#replace", copied)
	p.shows("#outcome", "Replaced.")
	require.True(t, bytes.Equal(read(t, copied), w.download()))
}

func TestPicturesThatAreTooLargeForTheBrokerAreLeftOut(t *testing.T) {
	address := freeAddress(t)
	startMosquitto(t, address, "allow_anonymous true", "max_packet_size 8000")
	startRobot(t, "run", "--camera", "sim", "--head", "sim", "--broker", address, "--share-pictures")
	w := dial(t, session.NewAddress(address), "robot")
	w.next()
	_ = w.try("watch", "") // Its answer may go with the connection.
	w.until("the reason", troubled("pictures are left out"))
	w.must("watch", "")
	w.teach("fish", "fish")
	w.onTarget("fish", "fish")
}

func TestMosquittosOwnToolsMoveAWholeBrainThroughTheBuiltInBroker(t *testing.T) {
	file := largeBrain(t)
	r := startRobotWith(t, "brain.learning = 'lessons'", "run", "--camera", "sim")
	w := dial(t, r.as(protocol.Owner), "robot")
	w.next()
	tool := func(name string, args ...string) *exec.Cmd {
		login := []string{"-h", "127.0.0.1", "-p", portOf(hostOf(r.broker)), "-u", "me", "-P", r.secret(protocol.Owner)}
		return exec.CommandContext(t.Context(), needs.Program(t, name), append(login, args...)...)
	}
	for _, options := range [][]string{{"-V", "311"}, {"-V", "5", "-q", "1"}} {
		w.must("new", "")
		require.NoError(t, tool("mosquitto_pub", append(options, "-t", "wwn/robot/request/replace", "-f", file)...).Run())
		w.until("its names", func(s *protocol.State) bool { return len(s.Labels) == 12 })

		heard := make(chan []byte, 1)
		subscriber := tool("mosquitto_sub", append(options, "-t", "wwn/robot/brain", "-C", "1", "-N")...)
		go func() { data, _ := subscriber.Output(); heard <- data }()
		eventually(t, "the file", func() bool { w.must("download", ""); return len(heard) > 0 })
		require.True(t, bytes.Equal(read(t, file), <-heard))
	}
}

func TestThePageRefusesAHugeFileThatIsNoBrainAtOnce(t *testing.T) {
	demo := startRobot(t, "demo")
	p, film := openTablet(t, demo.page, 1100, 700), write(t, "holiday.mp4", "")
	require.NoError(t, syscall.Truncate(film, 900<<20))
	p.shows("#seeing", "fish")
	p.tap("#tabs button", "Owner")
	p.choose("#replace", film)
	p.shows("#outcome", "not a brain file")
	p.shows("#seeing", "fish")
}

func TestThePageListsSetAsideBrainsAndAsksBeforeOneIsLost(t *testing.T) {
	onBothScreens(t, func(t *testing.T, p tablet, w *teacher) {
		w.must("head", `{"do":"home"}`)
		face := func() string { return *p.MustElement("img.face").MustAttribute("src") }
		fishFace := face()
		w.must("new", "")
		for range 9 {
			w.teach("owl", "owl")
			w.must("new", "")
		}
		w.teach("kite", "fish")
		p.tap("#tabs button", "Owner")
		eventually(t, "a picture of each", func() bool { return len(p.MustElements("#set-aside img")) == 10 })
		p.tap("#new")
		p.shows("#question", "The oldest, which knows fish, will be deleted for good")
		p.photograph("asking")
		p.tap("#no")
		p.middleOf("#set-aside")
		p.photograph("set-aside")
		w.knows("fish")
		require.NotEqual(t, fishFace, face())

		p.tap("#set-aside .brain:last-child button")
		p.shows("#outcome", "That brain is back. The brain before is set aside")
		eventually(t, "the card to show the other brain's fish", func() bool { return face() == fishFace })
		p.tap("#tabs button", "Things")
		p.tap(".edit")
		p.tap("#forget")
		p.shows("#question", "and from the set-aside brain that knows it")
		p.tap("#no")

		p.tap("#tabs button", "Owner")
		p.tap("#new")
		p.tap("#yes", "Delete the oldest")
		w.until("a new brain", func(s *protocol.State) bool { return len(s.Labels) == 0 && len(s.SetAside) == 10 })
	})
}
