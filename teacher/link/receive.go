package link

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/teacher/protocol"
)

// Message is a lesson or request that the robot's loop must answer.
type Message struct {
	protocol.Message
	// Upload is the file that came with it, if one did. Whoever answers the message closes it.
	Upload  *Upload
	receipt *receipt
}

// Messages returns the lessons and requests that await an answer.
func (l *Link) Messages() <-chan Message { return l.messages }

// receive runs on paho's one goroutine for messages, so it only parses and queues.
func (l *Link) receive(_ mqtt.Client, in mqtt.Message) {
	if in.Retained() { // an old command, from the broker's store
		return
	}
	verb := in.Topic()[strings.LastIndexByte(in.Topic(), '/')+1:]
	if in.Topic() != l.ID.Topic(protocol.TopicOf(verb)) {
		return
	}
	parsed, err := protocol.Parse(verb, in.Payload())
	m, rule := Message{Message: parsed}, protocol.Rules[verb]
	switch {
	case rule.Role == protocol.Owner && !l.OwnerCommands:
		err = errors.New("the owner's commands do not act on this broker: the owner can allow it by starting the robot with --allow-owner, or teacher.allow_owner = true in its settings")
	case rule.Pictures && !l.Pictures:
		err = errors.New("pictures are not sent to this broker: the owner can allow it with --share-pictures")
	case err != nil:
	case m.Boot != "" && m.Boot != l.boot:
		err = protocol.StaleError("the robot has restarted since that frame")
	case verb == protocol.VerbWatch:
		l.watched.renew()
	case verb == protocol.VerbInspect:
		l.inspected.renew()
	case verb == protocol.VerbDownload && m.Received > 0:
		l.acknowledge(m.Transfer, m.Received)
		return
	case rule.Upload:
		m.Upload, err = l.takePart(m.Part)
		m.Part.Bytes = nil
		if m.Upload != nil {
			if err = l.queue(m, in); err == nil {
				return
			}
			m.Upload.Close()
		}
	default:
		if err = l.queue(m, in); err == nil {
			return
		}
	}
	l.Respond(m, m.Answer(err))
}

// queue hands a message to the robot's loop, unless it is a duplicate.
func (l *Link) queue(m Message, in mqtt.Message) error {
	rule := protocol.Rules[m.Verb]
	// Only this goroutine sends, so there is still room after the check. Uploads are large, so few may wait.
	if len(l.messages) == queued || rule.Upload && len(l.messages) > queued/16 {
		return fmt.Errorf("the robot is busy: %d messages are waiting", len(l.messages))
	}
	// The robot itself knows an upload that comes twice, by its digest.
	if !m.Repeats() && !rule.Pictures && !rule.Upload {
		// The same words without a transaction may be meant twice, unless the broker says that it is repeating itself.
		known := in.Duplicate() || m.Transaction != nil
		var first *protocol.Response
		if m.receipt, first = l.receipts.note(sha256.Sum256(append([]byte(m.Verb+"\n"), in.Payload()...)), known); m.receipt == nil {
			if first != nil {
				l.Respond(m, *first)
			}
			return nil
		}
	}
	l.messages <- m
	return nil
}

// receipts remembers recent messages and their responses, so that a duplicate acts once.
type receipts struct {
	mu   sync.Mutex
	ring [4 * queued]*receipt
	next int
}

type receipt struct {
	digest   [sha256.Size]byte
	at       time.Time
	response *protocol.Response // nil until it is answered
}

// note returns a receipt for a message. For a duplicate it returns none, and the first response if there is one yet.
func (r *receipts) note(digest [sha256.Size]byte, known bool) (*receipt, *protocol.Response) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, old := range r.ring {
		if known && old != nil && old.digest == digest && time.Since(old.at) < protocol.DuplicateWithin {
			return nil, old.response
		}
	}
	fresh := &receipt{digest: digest, at: time.Now()}
	r.ring[r.next], r.next = fresh, (r.next+1)%len(r.ring)
	return fresh, nil
}

// answer records a response. A refusal is forgotten, so that the same message may be tried again.
func (r *receipts) answer(to *receipt, response protocol.Response) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if to.response = &response; response.Err() != nil {
		to.at = time.Time{}
	}
}
