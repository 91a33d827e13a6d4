// Package closedloop holds only tests and benchmarks: those that put the real
// brain and gaze in the simulated room, and measure where the head truly points.
package closedloop
