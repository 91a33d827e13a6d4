package link_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"testing"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/listeners"
	"github.com/mochi-mqtt/server/v2/packets"
	"github.com/stretchr/testify/require"

	"wwn/teacher/broker/brokertest"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

const responses = "wwn/robot/response/+"

// start returns a robot on the built-in broker, and an owner who hears its responses.
func start(t *testing.T) (*brokertest.Robot, *brokertest.Peer) {
	robot := brokertest.Start(t, brokertest.Gate)
	return robot, brokertest.Join(t, robot.Host, "owner", responses)
}

// allowAll is a broker's hook that lets any client do anything.
type allowAll struct{ mochi.HookBase }

func (*allowAll) Provides(event byte) bool {
	return event == mochi.OnConnectAuthenticate || event == mochi.OnACLCheck
}

func (*allowAll) OnConnectAuthenticate(*mochi.Client, packets.Packet) bool { return true }

func (*allowAll) OnACLCheck(*mochi.Client, string, bool) bool { return true }

// serveOtherBroker starts a broker that has no roles and hangs up on a packet of over 100 kB. It returns its host and port.
func serveOtherBroker(t *testing.T) string {
	limits := mochi.NewDefaultServerCapabilities()
	limits.MaximumPacketSize = 100_000
	server := mochi.New(&mochi.Options{Capabilities: limits, Logger: slog.New(slog.DiscardHandler)})
	listener := brokertest.Listen(t)
	require.NoError(t, server.AddHook(new(allowAll), nil))
	require.NoError(t, server.AddListener(listeners.NewNet("tcp", listener)))
	require.NoError(t, server.Serve())
	// Closing only the listener leaves each client to end its own connection.
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func connect(t *testing.T, host string, pictures, ownerCommands bool) *brokertest.Robot {
	terms := brokertest.Terms(t.TempDir())
	terms.Broker = session.NewAddress(host)
	terms.Pictures = pictures
	terms.OwnerCommands = ownerCommands
	robotLink, err := link.New(terms)
	require.NoError(t, err)
	return brokertest.Connect(t, robotLink, host)
}

func TestTermsRefuseWhatTheOwnerHasNotAllowed(t *testing.T) {
	for _, c := range []struct {
		pictures, ownerCommands bool
		refused, flag, allowed  string
	}{
		{false, true, protocol.VerbWatch, "--share-pictures", protocol.VerbStep},
		{true, false, protocol.VerbStep, "--allow-owner", protocol.VerbWeights},
	} {
		robot := connect(t, serveOtherBroker(t), c.pictures, c.ownerCommands)
		peer := brokertest.Join(t, robot.Host, "", responses)
		for _, verb := range []string{c.refused, protocol.VerbDownload} {
			peer.Send(verb, "")
			require.ErrorContains(t, peer.Response().Err(), c.flag)
		}
		peer.Send(c.allowed, "")
		require.Equal(t, c.allowed, robot.NextCall().Verb)
	}
}

func TestARetainedCommandIsIgnored(t *testing.T) {
	host := serveOtherBroker(t)
	peer := brokertest.Join(t, host, "")
	peer.Publish("wwn/robot/request/new", 0, true, "{}")
	peer.Sync()
	robot := connect(t, host, true, true)
	peer.Send(protocol.VerbHealth, "")
	require.Equal(t, protocol.VerbHealth, robot.NextCall().Verb)
}

func TestADuplicateActsOnceAndGetsTheFirstResponse(t *testing.T) {
	robot, owner := start(t)
	owner.Send(protocol.VerbUndo, `{"transaction": 1}`)
	robot.NextCall().Respond(protocol.Response{Status: "ok", Revision: 7})
	first := owner.Response()
	owner.Send(protocol.VerbUndo, `{"transaction": 1}`)
	require.Equal(t, first, owner.Response())
	require.Empty(t, robot.Calls())
}

func TestSomeRepeatsAreNotDuplicates(t *testing.T) {
	robot, owner := start(t)
	for name, c := range map[string]struct{ verb, payload, status string }{
		"with no transaction":  {protocol.VerbUndo, `{}`, "ok"},
		"meant to be repeated": {protocol.VerbPin, `{"transaction": 1}`, "ok"},
		"after a refusal":      {protocol.VerbUndo, `{"transaction": 2}`, "error"},
	} {
		t.Log(name)
		for range 2 {
			owner.Send(c.verb, c.payload)
			robot.NextCall().Respond(protocol.Response{Status: c.status})
		}
	}
}

func TestAnotherBootIsStale(t *testing.T) {
	robot, owner := start(t)
	owner.Send(protocol.VerbPin, `{"boot": "earlier"}`)
	owner.Send(protocol.VerbPin, `{"boot": "boot"}`)
	require.Equal(t, brokertest.Boot, robot.NextCall().Boot)
	require.Equal(t, protocol.CauseStale, owner.Response().Cause)
}

func TestAFullQueueRefusesUntilThereIsRoom(t *testing.T) {
	robot, owner := start(t)
	for i := range 257 {
		owner.Send(protocol.VerbUndo, fmt.Sprintf(`{"transaction": %d}`, i))
	}
	refusal := owner.Response()
	require.ErrorContains(t, refusal.Err(), "busy")
	require.Equal(t, "256", string(refusal.Transaction))
	for i := range 256 {
		require.Equal(t, fmt.Sprint(i), string(robot.NextCall().Transaction))
	}
	owner.Send(protocol.VerbUndo, `{"transaction": 256}`)
	require.Equal(t, "256", string(robot.NextCall().Transaction))
}

func TestTheStateIsPublishedBeforeTheResponse(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	owner := brokertest.Join(t, robot.Host, "owner", responses, "wwn/robot/state")
	owner.Next() // This is the retained state.
	for i := range int64(200) {
		owner.Send(protocol.VerbUndo, "")
		call := robot.NextCall()
		// The sight keeps the link busy, so that it finds the state and the response waiting together.
		robot.Engine.Sight(protocol.Sight{})
		robot.Engine.State(protocol.State{Edits: i})
		call.Respond(call.Answer(nil))
		require.Contains(t, string(owner.Next().Payload()), fmt.Sprintf(`"edits":%d,`, i))
		require.NoError(t, owner.Response().Err())
	}
}

func TestUploadsInParts(t *testing.T) {
	for name, c := range map[string]struct {
		file    string
		offsets []int64
		refusal string
	}{
		"in order":         {"abcdefghi", []int64{0, 3, 6}, ""},
		"begun again":      {"abcdefghi", []int64{0, 3, 0, 3, 6}, ""},
		"a lost part":      {"abcdefghi", []int64{0, 6}, "lost on the way, after 3 bytes"},
		"a repeated part":  {"abcdefghi", []int64{0, 3, 3, 6}, "lost on the way, after 6 bytes"},
		"a lost beginning": {"abcdefghi", []int64{3, 6}, "its beginning did not arrive"},
		"a refused file":   {"baddefghi", []int64{0, 3, 6}, "it is not a brain"},
	} {
		t.Run(name, func(t *testing.T) {
			robot, owner := start(t)
			for _, offset := range c.offsets {
				payload, err := protocol.Part{Transfer: "a", Offset: offset, Size: 9, Bytes: []byte(c.file[offset:][:3])}.Payload()
				require.NoError(t, err)
				owner.Send(protocol.VerbMerge, payload)
			}
			if c.refusal == "" {
				robot.AcceptUpload([]byte(c.file))
			}
			var last protocol.Response
			for range c.offsets {
				last = owner.Response()
			}
			require.Equal(t, c.refusal == "", last.Err() == nil)
			require.Contains(t, last.Error, c.refusal)
			require.Empty(t, robot.Calls())
			left, err := os.ReadDir(robot.Uploads)
			require.NoError(t, err)
			require.Empty(t, left)
		})
	}
}

func TestADownloadKeepsEightPartsAheadOfItsAcknowledgements(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	owner := brokertest.Join(t, robot.Host, "owner", responses, "wwn/robot/part")
	file := brokertest.File(protocol.PartsAhead*protocol.PartSize + 1)
	var got []byte
	readParts := func(count int) {
		for range count {
			part, ok := protocol.ParsePart(owner.Next().Payload())
			require.True(t, ok)
			require.EqualValues(t, len(got), part.Offset)
			got = slices.Concat(got, part.Bytes)
		}
	}
	owner.Send(protocol.VerbDownload, `{"transfer": "a"}`)
	robot.ServeDownload(file)
	readParts(protocol.PartsAhead)
	owner.Send(protocol.VerbDownload, `{"transfer": "a"}`)
	robot.ServeDownload(file)
	require.ErrorContains(t, owner.Response().Err(), "under way")

	owner.Send(protocol.VerbDownload, fmt.Sprintf(`{"transfer": "a", "received": %d}`, protocol.PartSize))
	readParts(1)
	require.NoError(t, owner.Response().Err())
	require.True(t, bytes.Equal(file, got))
}

func TestTheLinkLearnsTheBrokersSizeLimit(t *testing.T) {
	robot := connect(t, serveOtherBroker(t), true, true)
	peer := brokertest.Join(t, robot.Host, "", responses)
	peer.Send(protocol.VerbWeights, "")
	call := robot.NextCall()
	respondWith := func(size int) error {
		call.Respond(protocol.Response{Status: "ok", Report: string(bytes.Repeat([]byte("a"), size))})
		return peer.Response().Err()
	}
	require.NoError(t, respondWith(90_000))
	require.ErrorContains(t, respondWith(110_000), "the broker does not take a message of 110 kB")
	// The broker would take this size, so its refusal shows that the link has not tried to send it.
	require.ErrorContains(t, respondWith(95_000), "95 kB")
	require.NoError(t, respondWith(50_000))
}
