// Package background does an engine's slow work on other goroutines, for the loop that steps it.
package background

// Runner gives an engine its Background, which is Go. The engine's goroutine must call whatever it receives from Finished.
type Runner struct{ finished chan func() }

// New returns a runner.
func New() *Runner { return &Runner{finished: make(chan func())} }

// Go runs work on a goroutine of its own, and then offers done on Finished.
func (r *Runner) Go(work, done func()) {
	go func() {
		work()
		r.finished <- done
	}()
}

// Finished gives what is left to do for each piece of work that has ended.
func (r *Runner) Finished() <-chan func() { return r.finished }

// FinishReady finishes the work that has ended, and does not wait for any other.
func (r *Runner) FinishReady() {
	for {
		select {
		case done := <-r.finished:
			done()
		default:
			return
		}
	}
}

// FinishWhile waits for work to end and finishes it, for as long as isBusy says.
func (r *Runner) FinishWhile(isBusy func() bool) {
	for isBusy() {
		done := <-r.finished
		done()
	}
}
