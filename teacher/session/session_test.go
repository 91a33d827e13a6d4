package session

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/internal/secret"
)

func TestAnAddressGetsItsDefaultsAndPrintsWithoutItsPassword(t *testing.T) {
	for text, want := range map[string]string{
		"broker.lan":                    "mqtt://broker.lan:1883",
		"me:hunter2@broker.lan:1884":    "mqtt://broker.lan:1884",
		"mqtts://me:hunter2@broker.lan": "mqtts://broker.lan:8883",
		"wss://broker.lan/mqtt":         "wss://broker.lan:443",
		"[::1]":                         "mqtt://[::1]:1883",
	} {
		require.NoError(t, NewAddress(text).Check(), text)
		require.Equal(t, want, NewAddress(text).String())
	}
}

func TestABadAddressIsRefusedWithoutQuotingItsPassword(t *testing.T) {
	require.NoError(t, Address{}.Check(), "no address means the built-in broker")
	for _, text := range []string{"http://me:hunter2@broker.lan", "mqtt://me:hunter2@", "mqtt:/broker.lan", "me:hunter2@lan:port"} {
		err := NewAddress(text).Check()
		require.Error(t, err, text)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestALocalAddressIsLoopbackAndKeepsItsPassword(t *testing.T) {
	for _, host := range []string{"0.0.0.0", "::", "127.0.0.1"} {
		options, err := Options(Local(host, "1884", secret.New("a@b/c#d")), "id", nil, nil)
		require.NoError(t, err)
		require.Equal(t, "127.0.0.1:1884", options.Servers[0].Host)
		password, _ := options.Servers[0].User.Password()
		require.Equal(t, "a@b/c#d", password)
	}
}

func TestABadCAFileIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ca.pem")
	address := NewAddress("mqtts://broker.lan?ca=" + path)
	_, err := Options(address, "id", nil, nil)
	require.ErrorIs(t, err, os.ErrNotExist)
	require.NoError(t, os.WriteFile(path, []byte("text"), 0o600))
	_, err = Options(address, "id", nil, nil)
	require.ErrorContains(t, err, path+": it has no PEM certificate")
}
