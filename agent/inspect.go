package agent

import (
	"wwn/scene"
	"wwn/teacher/protocol"
)

// Inspect returns the brain's response all over the newest frame. It costs about as much as a search, and changes nothing.
func (e *Engine) Inspect() (protocol.Attention, error) {
	b, newest := e.memory.Brain, e.history.newest()
	if newest == nil {
		return protocol.Attention{}, errNoFrame
	}
	response := b.Inspect(newest.frame)
	a := protocol.Attention{
		Frame: newest.frame.Number, Covers: response.Covers, Cols: response.Cols, Rows: response.Rows,
		BottomUp: asBytes(response.BottomUp), TopDown: asBytes(response.TopDown), Combined: asBytes(response.Combined),
		TM: map[string]float64{}, TickMS: e.health.tickMS(),
	}
	for i, label := range b.Labels() {
		a.TM[label] = scene.Round(float64(response.Types[i+1])) // The first is "no object".
	}
	if sight := e.attention.sight; sight.Label != "" {
		a.LM = new(sight.Box.Centre())
		a.SM = &scene.Point{X: sight.Box.W, Y: sight.Box.H}
	}
	a.Neurons, a.Capacity = b.Neurons()
	return a, nil
}

// asBytes returns responses from 0 to 1 as bytes from 0 to 255.
func asBytes(responses []float32) []byte {
	bytes := make([]byte, len(responses))
	for i, r := range responses {
		bytes[i] = byte(255 * min(max(r, 0), 1))
	}
	return bytes
}
