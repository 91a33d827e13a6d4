package client_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/teacher/broker/brokertest"
	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

func start(t *testing.T) (*brokertest.Robot, *client.Listener) {
	robot := brokertest.Start(t, brokertest.Gate)
	owner, err := client.Listen(t.Context(), robot.Address("owner"), brokertest.ID)
	require.NoError(t, err)
	t.Cleanup(owner.Close)
	return robot, owner
}

// inBackground runs work that waits for the robot, so that the test can play the engine meanwhile.
func inBackground(work func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- work() }()
	return result
}

func TestMessagesKeepTheirOrderAndGetTheirOwnResponses(t *testing.T) {
	robot, owner := start(t)
	var sent []*client.Sent
	for i := range int64(50) {
		message, err := owner.Send(t.Context(), protocol.Message{Verb: protocol.VerbThumbnails, ID: &i})
		require.NoError(t, err)
		sent = append(sent, message)
	}
	for i := range int64(50) {
		call := robot.NextCall()
		require.Equal(t, i, *call.ID)
		call.Respond(protocol.Response{Transaction: call.Transaction, Status: "ok", Revision: i})
	}
	for i, message := range sent {
		response, err := message.Wait(t.Context())
		require.NoError(t, err)
		require.EqualValues(t, i, response.Revision)
	}
}

func TestARefusalIsAnError(t *testing.T) {
	_, owner := start(t)
	_, err := owner.Teach(t.Context(), protocol.Lesson{Label: "mug"})
	require.ErrorContains(t, err, `needs a "box"`)
	require.NotErrorIs(t, err, client.ErrNoAnswer)
}

func TestAWrongPasswordIsARefusal(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	_, err := client.Listen(t.Context(), robot.Address("mistyped"), brokertest.ID)
	require.True(t, client.IsRefusal(err), err)
	require.NotContains(t, err.Error(), "mistyped")
}

func TestTheClientGivesUpWhenTheRobotStops(t *testing.T) {
	robot, owner := start(t)
	result := inBackground(func() error {
		_, err := owner.Ask(t.Context(), protocol.Message{Verb: protocol.VerbCalibrate})
		return err
	})
	robot.NextCall()
	require.NoError(t, robot.Finalize())
	require.ErrorIs(t, brokertest.Receive(t, result), client.ErrNoAnswer)
	_, err := client.Listen(t.Context(), robot.Address("owner"), brokertest.ID)
	require.ErrorContains(t, err, "is offline")
}

func TestTheClientGivesUpWhenItsContextEnds(t *testing.T) {
	_, owner := start(t)
	sent, err := owner.Send(t.Context(), protocol.Message{Verb: protocol.VerbUndo})
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = sent.Wait(ctx)
	require.ErrorIs(t, err, context.Canceled)
}

func TestFilesTravelBothWays(t *testing.T) {
	robot, owner := start(t)
	for _, size := range []int{5, protocol.PartSize, 20*protocol.PartSize + 1} {
		file := brokertest.File(size)
		result := inBackground(func() error {
			_, err := owner.Upload(t.Context(), protocol.VerbReplace, bytes.NewReader(file), int64(size))
			return err
		})
		robot.AcceptUpload(file)
		require.NoError(t, brokertest.Receive(t, result))

		var got bytes.Buffer
		result = inBackground(func() error { return owner.Download(t.Context(), func(int64) io.Writer { return &got }) })
		robot.ServeDownload(file)
		require.NoError(t, brokertest.Receive(t, result))
		require.True(t, bytes.Equal(file, got.Bytes()))
	}
}

func TestARefusedTransferEndsEarly(t *testing.T) {
	robot, owner := start(t)
	file := bytes.NewReader(bytes.Repeat([]byte("bad"), 10*protocol.PartSize))
	_, err := owner.Upload(t.Context(), protocol.VerbReplace, file, file.Size())
	require.ErrorContains(t, err, "it is not a brain")
	require.EqualValues(t, protocol.PartsAhead*protocol.PartSize, file.Size()-int64(file.Len()))

	result := inBackground(func() error { return owner.Download(t.Context(), nil) })
	call := robot.NextCall()
	call.Respond(call.Answer(errors.New("not now")))
	require.EqualError(t, brokertest.Receive(t, result), "not now")
}

func TestADownloadNoticesALostOrRepeatedPart(t *testing.T) {
	robot, owner := start(t)
	// Only the robot's own password may publish parts.
	sender := brokertest.Join(t, robot.Host, passwordOf(t, robot))
	for _, offsets := range [][]int64{{0, 2}, {0, 0}} {
		result := inBackground(func() error { return owner.Download(t.Context(), func(int64) io.Writer { return io.Discard }) })
		call := robot.NextCall()
		for _, offset := range offsets {
			payload, err := protocol.Part{Transfer: call.Transfer, Offset: offset, Size: 3, Bytes: []byte("x")}.Payload()
			require.NoError(t, err)
			sender.Publish(brokertest.ID.Topic(protocol.TopicPart), 0, false, payload)
		}
		require.ErrorContains(t, brokertest.Receive(t, result), "lost on the way")
	}
}

func passwordOf(t *testing.T, robot *brokertest.Robot) string {
	address, err := url.Parse(robot.Broker.Reveal())
	require.NoError(t, err)
	password, _ := address.User.Password()
	return password
}
