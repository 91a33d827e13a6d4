package main

import (
	"math"
	"runtime/debug"

	"wwn/teacher/protocol"
)

// Go lets garbage grow to a percentage of the heap. With a full brain the usual percentage would not fit
// in a Pi Zero, and with a small brain a low one wastes time. So the percentage is set to give a fixed amount.
const (
	// garbageMB is how much garbage may gather between collections. More takes memory, and less takes time.
	garbageMB = 1.5
	// The heap is reckoned as that of a robot with no brain, and so much more for each neuron.
	emptyHeapMB = 25
	neuronMB    = 0.05
)

// limitGarbage sets the garbage collector for a brain of so many neurons.
func limitGarbage(neurons int) {
	heapMB := emptyHeapMB + neuronMB*float64(neurons)
	debug.SetGCPercent(int(math.Ceil(100 * garbageMB / heapMB)))
}

// limitGarbageByBrain returns a subscriber that keeps the garbage collector set for the brain as that grows and shrinks.
func limitGarbageByBrain() protocol.Subscriber {
	last := -1
	return protocol.Subscriber{State: func(s protocol.State) {
		neurons := 0
		for _, views := range s.Views {
			neurons += views
		}
		if neurons != last {
			last = neurons
			limitGarbage(neurons)
		}
	}}
}
