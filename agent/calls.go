package agent

import (
	"errors"
	"fmt"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// handler is an engine with a method for each verb in [protocol.Verbs]. Each method is beside the code that it drives.
type handler struct{ *Engine }

// Teach teaches that what is in a box of the newest frame has a name.
func (e *Engine) Teach(label string, box scene.Box) error {
	lesson := protocol.Lesson{Label: protocol.Label(label), Box: &box}
	_, err := e.Do(protocol.Message{Verb: protocol.VerbLesson, Lesson: lesson})
	return err
}

// Do carries out a lesson or request, and returns the response. A refusal is also an error.
// So is [protocol.ErrPending], for what has not ended yet, such as a calibration: use Begin to hear how that ends.
func (e *Engine) Do(m protocol.Message) (protocol.Response, error) {
	var response protocol.Response
	e.Begin(protocol.Call{Message: m, Respond: func(r protocol.Response) { response = r }})
	if response.Status == "" {
		return protocol.Response{}, protocol.ErrPending
	}
	return response, response.Err()
}

// Begin takes up a call, and responds to it at once or when its slow work ends.
func (e *Engine) Begin(c protocol.Call) {
	e.Start()
	err := e.checkCall(c.Message)
	if err == nil {
		err = protocol.Verbs[c.Verb].Handle(handler{e}, &c)
	}
	if !errors.Is(err, protocol.ErrPending) {
		e.respond(&c, err)
	}
}

func (e *Engine) checkCall(m protocol.Message) error {
	if err := m.Check(); err != nil {
		return err
	}
	verb := protocol.Verbs[m.Verb]
	switch {
	case verb.Handle == nil:
		return fmt.Errorf("%q is for a transport: subscribe to the engine instead", m.Verb)
	case e.swap != nil && m.ChangesBrain(), e.swap.isUnloaded() && !verb.Has(protocol.NeedsNoBrain):
		return errSwapping
	}
	return nil
}

// respond announces the state that a call has led to, and then responds with the error, or else with the call's result.
func (e *Engine) respond(c *protocol.Call, err error) {
	response := c.Answer(err)
	if err == nil {
		c.Result.Transaction, c.Result.Status = response.Transaction, response.Status
		response = c.Result
	}
	if err == nil && c.ChangesBrain() {
		response.Revision = e.counts.revision
	}
	e.saveOrders()
	e.announce()
	if c.Respond != nil {
		c.Respond(response)
	}
}
