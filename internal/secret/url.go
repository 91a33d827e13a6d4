package secret

import (
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// hidden is printed in place of what may be a secret.
const hidden = "(hidden)"

// Reasons why an address is refused. None quotes it.
var (
	ErrNotURL    = errors.New("it is not of the form SCHEME://USER:PASSWORD@HOST:PORT/PATH")
	ErrAmbiguous = errors.New("it is not clear where its password ends: in a password write / as %2F and ? as %3F, and after the host write @ as %40")
)

var (
	schemeForm = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*)://`)
	hostForm   = regexp.MustCompile(`^((?:\[[^\]]+\]|[^\s:/?#@\[\]]*)(?::\d*)?)([/?].*)?$`)
	// passwordSigns are what a URL that can hold a password shows, however it was mistyped.
	passwordSigns = regexp.MustCompile(`(?i)://|:.*@|\?.*=|(pass|pwd|token|secret)\w*=|\b(rtsp|rtmp|http|mqtt)s?(:|;|//)`)
)

// URL is an address taken apart.
type URL struct {
	Scheme, Host string
	credentials  Text // the user and password, escaped, with their @
	rest         Text // the path and query, where some cameras take a password
}

// ParseURL takes an address apart. Its password may be escaped, or have @, #, / or ? as they are typed.
// If that leaves two ways to read the address it is refused, so no part of a password is ever taken for a host.
func ParseURL(address Text) (URL, error) {
	scheme := schemeForm.FindStringSubmatch(address.Reveal())
	if scheme == nil {
		return URL{}, ErrNotURL
	}
	text := strings.TrimPrefix(address.Reveal(), scheme[0])
	var readings []URL
	for start := range len(text) + 1 {
		if start > 0 && text[start-1] != '@' {
			continue
		}
		credentials, ok := escapeCredentials(text[:start])
		host := hostForm.FindStringSubmatch(text[start:])
		if ok && host != nil {
			readings = append(readings, URL{strings.ToLower(scheme[1]), host[1], New(credentials), New(host[2])})
		}
	}
	switch len(readings) {
	case 0:
		return URL{}, ErrNotURL
	case 1:
		return readings[0], nil
	}
	return URL{}, ErrAmbiguous
}

// escapeCredentials returns "USER:PASSWORD@" as a URL needs it, and whether the text can be that.
func escapeCredentials(text string) (escaped string, ok bool) {
	if text == "" {
		return "", true
	}
	user, password, hasPassword := strings.Cut(strings.TrimSuffix(text, "@"), ":")
	if strings.ContainsAny(user, "/?") {
		return "", false
	}
	if !hasPassword {
		return url.User(unescape(user)).String() + "@", true
	}
	return url.UserPassword(unescape(user), unescape(password)).String() + "@", true
}

// unescape decodes escapes such as %23. A text with a % that begins none was not escaped, and is left as it is.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// String returns the scheme and host alone.
func (u URL) String() string { return u.Scheme + "://" + u.Host }

// Reveal returns the whole address, with its user and password escaped.
func (u URL) Reveal() string {
	return u.Scheme + "://" + u.credentials.Reveal() + u.Host + u.rest.Reveal()
}

// MayHoldPassword reports whether a text looks like a URL, even a mistyped one.
func (t Text) MayHoldPassword() bool { return passwordSigns.MatchString(t.Reveal()) }

// Redacted returns what is safe to show of a text that may be a path, a URL or a mistyped URL.
func (t Text) Redacted() string {
	if !t.MayHoldPassword() {
		return t.Reveal()
	}
	if u, err := ParseURL(t); err == nil {
		return u.String()
	}
	return hidden
}

// Redact returns a message in which each of the given texts, quoted or not, is cut down to what is safe to show.
// It is for errors about values that were not meant to be URLs, such as a stray argument.
func Redact(message string, texts ...string) string {
	for _, text := range texts {
		if safe := New(text).Redacted(); safe != text {
			message = strings.NewReplacer(strconv.Quote(text), strconv.Quote(safe), text, safe).Replace(message)
		}
	}
	return message
}
