package secret

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestNoWayOfPrintingShowsASecret(t *testing.T) {
	text := New("rtsp://me:s3cret@cam/live?token=s3cret")
	address, err := ParseURL(text)
	require.NoError(t, err)
	type holder struct {
		Exported   Text
		unexported Text
		address    URL
	}
	var out bytes.Buffer
	for _, value := range []any{text, &text, address, holder{text, text, address}, &holder{text, text, address}, []Text{text}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d", "%x"} {
			fmt.Fprintf(&out, verb, value)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "value", value)
		require.NoError(t, json.NewEncoder(&out).Encode(value))
	}
	require.NotContains(t, out.String(), "s3cret")
	require.NotContains(t, out.String(), fmt.Sprintf("%x", "s3cret"))
}

func TestAnyPasswordWorksAsTypedOrIsRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`[a1@#/?:&= é]{1,8}`).Draw(t, "password")
		rest := rapid.SampledFrom([]string{"", "/live", ":554/live?channel=1"}).Draw(t, "rest")
		address, err := ParseURL(New("rtsp://me:" + password + "@cam.lan" + rest))
		if err != nil {
			require.ErrorIs(t, err, ErrAmbiguous)
			address, err = ParseURL(New("rtsp://" + url.UserPassword("me", password).String() + "@cam.lan" + rest))
			require.NoError(t, err, "the advice works")
		}
		dialled, err := url.Parse(address.Reveal())
		require.NoError(t, err)
		sent, _ := dialled.User.Password()
		require.Equal(t, []string{"cam.lan", password}, []string{dialled.Hostname(), sent})
	})
}

func TestWhatIsShownOfASource(t *testing.T) {
	for text, shown := range map[string]string{
		"rtsp://me:My@Home#1@cam:554/live":    "rtsp://cam:554",
		"rtsp://me:pa/ss?@[::1]:554":          "rtsp://[::1]:554",
		"http://cdn/i/live_1@42/master.m3u8":  "http://cdn",
		"rtsp://me:My@Home/1@cam":             hidden,
		"rtsp://me:My@Home#1":                 hidden,
		"me:s3cret@cam/live":                  hidden,
		"rtsp:/cam/s3cret":                    hidden,
		"rtsp//cam/s3cret":                    hidden,
		"cam/user=me_password=s3cret_channel": hidden,
		"/srv/http/run=3/clip@2x.mp4":         "/srv/http/run=3/clip@2x.mp4",
		"ribbon:1":                            "ribbon:1",
	} {
		require.Equal(t, shown, New(text).Redacted(), text)
	}
}
