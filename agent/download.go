package agent

import (
	"context"
	"errors"
	"sync/atomic"

	"wwn/teacher/link"
)

// mostDownloads is how many brain files may be going out at once.
const mostDownloads = 4

// downloads are the brain files that are going out, each from a goroutine of its own, since a slow reader must hold up nobody.
type downloads struct {
	count atomic.Int32
	ctx   context.Context // It is nil until the first since the last cancel.
	stop  context.CancelCauseFunc
}

// cancel ends those that are under way.
func (d *downloads) cancel(why error) {
	if d.ctx != nil {
		d.stop(why)
		d.ctx = nil
	}
}

// download sends the brain as it is now, and answers when that is done.
func (r *Robot) download(m link.Message) {
	d := &r.downloads
	if d.count.Load() == mostDownloads {
		r.Link.Respond(m, m.Answer(errors.New("the robot is busy with other downloads: try again in a moment")))
		return
	}
	if d.ctx == nil {
		d.ctx, d.stop = context.WithCancelCause(context.Background())
	}
	d.count.Add(1)
	ctx, snapshot := d.ctx, r.Agent.memory.Snapshot()
	r.snapshotUsers.Go(func() {
		defer d.count.Add(-1)
		file, err := snapshot.Export()
		if err == nil {
			err = r.Link.Deliver(ctx, m, file)
		}
		r.Link.Respond(m, m.Answer(err))
	})
}
