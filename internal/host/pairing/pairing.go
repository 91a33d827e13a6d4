// Package pairing keeps the secrets of the three roles in a file that only its owner can read.
package pairing

import (
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"wwn/internal/atomicfile"
	"wwn/internal/secret"
	"wwn/teacher/protocol"
)

// Record is what a pairing file holds.
type Record struct {
	Secrets map[protocol.Role]secret.Text `json:"secrets"`
	// Where the page and the built-in broker last listened, so that links can be made.
	Page   string `json:"page,omitempty"`
	Broker string `json:"broker,omitempty"`
}

// shortestSecret keeps a secret that was typed into the file from being one that can be guessed.
const shortestSecret = 16

// Read returns what a pairing file holds.
func Read(path string) (r Record, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	broken := json.Unmarshal(data, &r, json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true)) != nil // its error could quote a secret
	for _, role := range protocol.Roles {
		broken = broken || len(r.Secrets[role].Reveal()) < shortestSecret
	}
	if broken {
		return Record{}, fmt.Errorf("%s is damaged: delete it, and pair again", path)
	}
	return r, nil
}

// encode returns the record as its file has it, secrets and all.
func (r Record) encode() ([]byte, error) {
	reveal := json.MarshalFunc(func(t secret.Text) ([]byte, error) { return json.Marshal(t.Reveal()) })
	return json.Marshal(r, json.WithMarshalers(reveal), json.Deterministic(true), jsontext.WithIndent("  "))
}

// Update applies a change to a pairing file, which it makes if there is none.
// A role whose secret the change deletes gets a new one.
func Update(path string, change func(*Record)) (Record, error) {
	r, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		r.Secrets, err = map[protocol.Role]secret.Text{}, os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return r, err
	}
	before, _ := r.encode()
	change(&r)
	for _, role := range protocol.Roles {
		if r.Secrets[role].IsZero() {
			r.Secrets[role] = secret.New(rand.Text())
		}
	}
	after, err := r.encode()
	if info, missing := os.Stat(path); err == nil && (missing != nil || info.Mode().Perm()&0o077 != 0 || string(after) != string(before)) {
		err = atomicfile.Write(path, append(after, '\n'))
	}
	return r, err
}

// ErrClaimed means that another running program has noted its ports in a pairing file.
var ErrClaimed = errors.New("another wwn has the pairing file")

// Claim notes where the page and the built-in broker listen, unless a program that is still running has noted its own.
// The claim lasts until it is closed. It is returned even with an error.
func Claim(path, page, broker string) (io.Closer, error) {
	lock := flock.New(path + ".lock")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return lock, err
	}
	claimed, err := lock.TryLock()
	if err != nil {
		return lock, err
	} else if !claimed {
		return lock, ErrClaimed
	}
	_, err = Update(path, func(r *Record) { r.Page, r.Broker = page, broker })
	return lock, err
}

// Gate returns the gate of a pairing file. It notices a renewal within a
// second, and admits nobody while the file cannot be read.
func Gate(path string) protocol.Gate {
	var mu sync.Mutex
	var r Record
	var readAt time.Time
	return func(guess string) (role protocol.Role) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(readAt) > time.Second {
			r, _ = Read(path)
			readAt = time.Now()
		}
		for candidate, its := range r.Secrets {
			if its.Matches(guess) {
				role = max(role, candidate)
			}
		}
		return role
	}
}
