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
	lesson, err := NamingLesson(label, box)
	if err == nil {
		_, err = e.Do(lesson)
	}
	return err
}

// NamingLesson returns the message that gives a name to what is in a box. It refuses
// an empty name, which in a lesson would teach that the thing is nothing.
func NamingLesson(label string, box scene.Box) (protocol.Message, error) {
	if label == "" {
		return protocol.Message{}, errors.New("a thing needs a name: to teach that it is nothing, give a lesson that says not-that")
	}
	return protocol.Message{Verb: protocol.VerbLesson, Label: protocol.Label(label), Box: &box}, nil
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
	case e.isClosed:
		return errClosed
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
		if c.ChangesBrain() {
			response.Revision = e.counts.revision
		}
	}
	e.saveOrders()
	e.announce()
	if c.Respond != nil {
		c.Respond(response)
	}
}
