package loopback

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyLoopbackPasses(t *testing.T) {
	for _, good := range []Address{":80", "localhost:0", "127.0.0.2:8080", "[::1]:8080"} {
		require.NoError(t, good.Check())
	}
	for _, bad := range []Address{"0.0.0.0:80", "[::]:80", "robot.invalid:80", "8080", ":http", ":99999"} {
		require.Error(t, bad.Check(), bad)
	}
}

func TestATakenPortIsAnErrorOnlyIfItWasAskedFor(t *testing.T) {
	taken, err := Address(":0").Listen(t.Context(), 0)
	require.NoError(t, err)
	defer taken.Close()
	address := taken.Addr().(*net.TCPAddr)
	require.True(t, address.IP.IsLoopback())
	_, err = Address(address.String()).Listen(t.Context(), 0)
	require.Error(t, err)
	other, err := Address("").Listen(t.Context(), address.Port)
	require.NoError(t, err)
	require.NoError(t, other.Close())
}
