package agent

import (
	"errors"

	"wwn/teacher/protocol"
)

// mostSnapshotReaders is how many brain files may be on their way out at once, to downloads or to the disk.
const mostSnapshotReaders = 5

// Download implements [protocol.Handler]. It delivers the brain as it is now, and responds when that is done.
// It does not wait its turn with other slow work, since a slow reader must hold up nobody.
func (h handler) Download(c *protocol.Call) error {
	if c.Deliver == nil {
		return errors.New("a download needs a call with Deliver")
	}
	if h.jobs.snapshotReaders >= mostSnapshotReaders {
		return errBusy
	}
	ctx, snapshot := h.jobs.contextForDownload(), h.memory.Snapshot()
	var err error
	deliver := func() {
		file, unwritable := snapshot.Export()
		err = unwritable
		if err == nil {
			err = c.Deliver(ctx, file)
		}
	}
	h.jobs.startReading(deliver, func() { h.respond(c, err) })
	return protocol.ErrPending
}
