//go:build !linux

package effectors

import "errors"

// Open returns the servos of a kit on a Raspberry Pi, which this is not.
func Open(Settings) (Hardware, error) {
	return nil, errors.New("servos need a Raspberry Pi running Linux: use --head none")
}
