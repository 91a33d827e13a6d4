package listen

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAddresses(t *testing.T) {
	for _, good := range []Address{":80", "localhost:0", "0.0.0.0:8080", "[::1]:8080"} {
		require.NoError(t, good.Check())
	}
	for _, bad := range []Address{"8080", ":http", ":99999"} {
		require.Error(t, bad.Check(), bad)
	}
	require.Equal(t, []string{"127.0.0.1:80"}, Reachable("127.0.0.1:80"))
	require.Contains(t, Reachable("[::]:80"), OwnName()+":80")
}

func TestATakenPortIsAnErrorOnlyIfItWasAskedFor(t *testing.T) {
	taken, err := Address("127.0.0.1:0").Open(t.Context(), "")
	require.NoError(t, err)
	defer taken.Close()
	address := Address(taken.Addr().String())
	_, err = address.Open(t.Context(), "127.0.0.1:0")
	require.Error(t, err)
	other, err := Address("").Open(t.Context(), address)
	require.NoError(t, err)
	require.True(t, IsLocal(other))
	require.NoError(t, other.Close())
}
