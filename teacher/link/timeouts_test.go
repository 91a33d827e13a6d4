package link

import (
	"bytes"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// These tests run on a fake clock, which a network would hold up, so their links never connect.

func TestAStalledUploadIsDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := t.TempDir() + "/upload"
		l := &Link{Receive: func([]byte, int64) (*os.File, error) { return os.Create(path) }}
		for offset := range int64(2) {
			_, err := l.storePart(protocol.Part{Transfer: "a", Offset: offset, Size: 3, Bytes: []byte("x")})
			require.NoError(t, err)
			time.Sleep(29 * time.Second)
			require.FileExists(t, path)
		}
		time.Sleep(2 * time.Second)
		require.NoFileExists(t, path)
	})
}

func TestAStalledDownloadIsGivenUp(t *testing.T) {
	l, err := New(Terms{Broker: session.NewAddress("127.0.0.1:0")})
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		file := bytes.NewReader(make([]byte, protocol.PartsAhead*protocol.PartSize+1))
		require.ErrorContains(t, l.deliver(t.Context(), "a", file), "not acknowledged")
		require.Equal(t, 30*time.Second, time.Since(began))
	})
}
