// Package configs loads and checks the robot's settings: defaults, then a TOML file, then flags.
package configs

import (
	"wwn/brain"
	"wwn/effectors"
	"wwn/internal/loopback"
	"wwn/sensors"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// Settings are all that can be set. robot.toml shows them with their defaults.
type Settings struct {
	ID      protocol.ID        `toml:"id" validate:"checked"`
	Brain   Brain              `toml:"brain"`
	Camera  sensors.Settings   `toml:"camera"`
	Head    effectors.Settings `toml:"head"`
	Teacher Teacher            `toml:"teacher"`
}

// Brain says what brain to use.
type Brain struct {
	File string `toml:"file"`
	brain.Settings
}

// Teacher says how teachers reach the robot.
type Teacher struct {
	Broker        session.Address  `toml:"broker" validate:"omitempty,checked"`
	SharePictures bool             `toml:"share_pictures"`
	Listen        loopback.Address `toml:"listen" validate:"omitempty,checked"`
	BrokerListen  loopback.Address `toml:"broker_listen" validate:"omitempty,checked"`
}

// Defaults returns settings that work with a USB camera and no servos.
func Defaults() Settings {
	return Settings{ID: "robot", Brain: Brain{Settings: brain.Defaults()}, Camera: sensors.Defaults(), Head: effectors.Defaults()}
}
