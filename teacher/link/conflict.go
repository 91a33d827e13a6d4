package link

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/teacher/protocol"
)

// twinLasts is how long after the last sign of a twin it is still reported.
const twinLasts = time.Minute

// twin is another robot with this one's id. The two push each other off the
// broker, so each comes back to find the other's state where its own was.
type twin struct {
	connected atomic.Bool // before; at first, the state there is rightly an earlier boot's
	heard     atomic.Pointer[time.Time]
}

func (l *Link) listenForTwin(client mqtt.Client) {
	if !l.twin.connected.Swap(true) {
		return
	}
	client.Subscribe(l.ID.Topic(protocol.TopicState), 0, func(_ mqtt.Client, m mqtt.Message) {
		var state protocol.State
		if json.Unmarshal(m.Payload(), &state) != nil || state.Boot == l.Boot {
			return
		}
		if !l.twin.present() {
			slog.Warn(l.twinProblem())
		}
		l.twin.heard.Store(new(time.Now()))
		offer(l.changed, struct{}{})
		time.AfterFunc(twinLasts, func() { offer(l.changed, struct{}{}) })
	}).WaitTimeout(5 * time.Second)
}

func (t *twin) present() bool {
	heard := t.heard.Load()
	return heard != nil && time.Since(*heard) < twinLasts
}

func (l *Link) twinProblem() string {
	return fmt.Sprintf("broker: another robot there is also called %q, and they push each other off: give one of them another id", string(l.ID))
}
