package agent

import (
	"context"
	"errors"
)

// mostWaitingJobs is how many slow requests may wait their turn.
const mostWaitingJobs = 32

var (
	errBusy     = errors.New("the robot is busy: try again in a moment")
	errStopping = errors.New("the robot is stopping")
)

// job is slow work, and what the engine does when that has ended. Only done may touch the engine.
type job struct{ work, done func() }

// jobs keeps track of the slow work. All its methods are for the engine's goroutine, so it needs no lock.
type jobs struct {
	background func(work, done func())
	running    int
	isStopping bool

	// Heavy jobs take turns, so that they leave a core for the frames.
	waiting     []job
	isTurnTaken bool

	// A job that reads a snapshot keeps that brain's weights in memory.
	snapshotReaders int
	afterReaders    func()
	// This ends the downloads among those jobs. It is nil until the first since the last were cancelled.
	downloadContext context.Context
	cancelDownloads context.CancelCauseFunc
}

// start runs a job now.
func (j *jobs) start(work, done func()) {
	if j.background == nil {
		work()
		done()
		return
	}
	j.running++
	j.background(work, func() {
		j.running--
		done()
	})
}

// inTurn runs a job after those that have been given to inTurn before it.
func (j *jobs) inTurn(work, done func()) {
	j.waiting = append(j.waiting, job{work, done})
	j.nextTurn()
}

func (j *jobs) nextTurn() {
	if j.isTurnTaken || len(j.waiting) == 0 {
		return
	}
	next := j.waiting[0]
	j.waiting[0] = job{} // It may hold a whole brain.
	j.waiting = j.waiting[1:]
	j.isTurnTaken = true
	j.start(next.work, func() {
		next.done()
		j.isTurnTaken = false
		j.nextTurn()
	})
}

// checkRoom refuses a request for heavy work while too much is waiting.
func (j *jobs) checkRoom() error {
	if len(j.waiting) >= mostWaitingJobs {
		return errBusy
	}
	return nil
}

// startReading runs a job that reads a snapshot.
func (j *jobs) startReading(work, done func()) {
	j.snapshotReaders++
	j.start(work, func() {
		j.snapshotReaders--
		done()
		if then := j.afterReaders; j.snapshotReaders == 0 && then != nil {
			j.afterReaders = nil
			then()
		}
	})
}

// whenNoneReads ends all downloads, and calls then once no job reads a snapshot.
func (j *jobs) whenNoneReads(why error, then func()) {
	j.endDownloads(why)
	if j.snapshotReaders == 0 {
		then()
		return
	}
	j.afterReaders = then
}

// contextForDownload returns a context that lasts until the next endDownloads.
func (j *jobs) contextForDownload() context.Context {
	if j.downloadContext == nil {
		j.downloadContext, j.cancelDownloads = context.WithCancelCause(context.Background())
	}
	return j.downloadContext
}

func (j *jobs) endDownloads(why error) {
	if j.downloadContext != nil {
		j.cancelDownloads(why)
		j.downloadContext = nil
	}
}

// stop asks the jobs that could take long to end soon.
func (j *jobs) stop() {
	j.isStopping = true
	j.endDownloads(errStopping)
}
