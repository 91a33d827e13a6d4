package link

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"wwn/teacher/protocol"
)

const (
	// mostUploads is how many files may be arriving at once. One more pushes out the one that has waited longest.
	mostUploads = 4
	// transferTimeout is how long a transfer may make no progress before it is given up.
	transferTimeout = 30 * time.Second
)

// upload is a file that is arriving or has arrived. It lies on disk until it is closed.
type upload struct {
	transfer       string
	file           *os.File
	size, received int64
	refusal        error // refusal says why the rest of the file is not wanted, if it is not.
	expiry         *time.Timer
}

func (u *upload) reader() *io.SectionReader { return io.NewSectionReader(u.file, 0, u.size) }

// close deletes the file. It does nothing to a nil upload.
func (u *upload) close() {
	if u != nil && u.file != nil {
		_ = u.file.Close()
		_ = os.Remove(u.file.Name()) // A file that stays is cleared away at the next start.
		u.file = nil
	}
}

// write adds a part to the file.
func (u *upload) write(p protocol.Part) error {
	if p.Offset != u.received || p.Size != u.size {
		return fmt.Errorf("a part of it was lost on the way, after %d bytes: send it again", u.received)
	}
	if _, err := u.file.Write(p.Bytes); err != nil {
		return err
	}
	u.received += int64(len(p.Bytes))
	return nil
}

// uploads are the files that are arriving.
type uploads struct {
	mu       sync.Mutex
	arriving []*upload // arriving ends with the upload that was written to most recently.
}

// remove takes the upload of a transfer from the list, and returns it, or nil.
func (all *uploads) remove(transfer string) *upload {
	i := slices.IndexFunc(all.arriving, func(u *upload) bool { return u.transfer == transfer })
	if i < 0 {
		return nil
	}
	u := all.arriving[i]
	u.expiry.Stop()
	all.arriving = slices.Delete(all.arriving, i, i+1)
	return u
}

// add lists an upload until its next part comes, or for as long as that may take.
func (all *uploads) add(u *upload) {
	if len(all.arriving) == mostUploads {
		all.remove(all.arriving[0].transfer).close()
	}
	all.arriving = append(all.arriving, u)
	u.expiry = time.AfterFunc(transferTimeout, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.remove(u.transfer).close()
	})
}

// storePart stores a part, and returns the upload if that completes it.
func (l *Link) storePart(p protocol.Part) (*upload, error) {
	l.uploads.mu.Lock()
	defer l.uploads.mu.Unlock()
	u := l.uploads.remove(p.Transfer)
	if p.Offset == 0 {
		u.close()
		u = &upload{transfer: p.Transfer, size: p.Size}
		u.file, u.refusal = l.Receive(p.Bytes, p.Size)
	}
	if u == nil {
		return nil, errors.New("that file was not used: its beginning did not arrive, or the rest took too long: send it again")
	}
	if u.refusal == nil {
		u.refusal = u.write(p)
	}
	if !p.IsLast() {
		l.uploads.add(u)
	}
	if u.refusal != nil {
		u.close()
		return nil, fmt.Errorf("that file was not used: %w", u.refusal)
	}
	if !p.IsLast() {
		return nil, nil
	}
	return u, nil
}

// Divert is for a broker in the robot's own process, which need then never hold a whole file in memory.
// It stores all but the last part of an upload, and returns that part, for the broker to deliver in the file's place.
func (l *Link) Divert(file io.Reader, size int64) (payload []byte, err error) {
	sum := sha256.New()
	buffer := make([]byte, protocol.PartSize)
	p := protocol.Part{Transfer: rand.Text(), Size: size}
	for {
		p.Bytes = buffer[:min(protocol.PartSize, size-p.Offset)]
		if _, err := io.ReadFull(io.TeeReader(file, sum), p.Bytes); err != nil {
			return nil, err
		}
		if p.IsLast() {
			p.Transaction = protocol.FileTransaction(sum.Sum(nil))
			return p.Payload()
		}
		_, _ = l.storePart(p) // A refusal is kept, and answers the last part.
		p.Offset += protocol.PartSize
	}
}
