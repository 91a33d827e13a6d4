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

// idConflictLasts is how long after the last sign of another robot with this id the conflict is still reported.
const idConflictLasts = time.Minute

// idConflict detects another robot with this one's id. The two push each other off the
// broker, so each comes back to find the other's state where its own was.
type idConflict struct {
	// hasConnected is false until the first connection, at which the retained state is rightly an earlier boot's.
	hasConnected atomic.Bool
	lastSeen     atomic.Pointer[time.Time]
}

func (l *Link) watchForIDConflict(client mqtt.Client) {
	if !l.idConflict.hasConnected.Swap(true) {
		return
	}
	client.Subscribe(l.ID.Topic(protocol.TopicState), 0, func(_ mqtt.Client, m mqtt.Message) {
		var state protocol.State
		if json.Unmarshal(m.Payload(), &state) != nil || state.Boot == l.Boot {
			return
		}
		if !l.idConflict.present() {
			slog.Warn(l.idConflictProblem())
		}
		l.idConflict.lastSeen.Store(new(time.Now()))
		trySend(l.stateChanged, struct{}{})
		time.AfterFunc(idConflictLasts, func() { trySend(l.stateChanged, struct{}{}) })
	}).WaitTimeout(5 * time.Second)
}

func (c *idConflict) present() bool {
	lastSeen := c.lastSeen.Load()
	return lastSeen != nil && time.Since(*lastSeen) < idConflictLasts
}

func (l *Link) idConflictProblem() string {
	return fmt.Sprintf("broker: another robot there is also called %q, and they push each other off: "+
		"give one of them another id", string(l.ID))
}
