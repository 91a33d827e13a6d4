package main

import (
	"wwn/configs"
	"wwn/sensors"
	"wwn/teacher/protocol"
)

// checkRobotFiles refuses settings under which a running robot would overwrite one of its own files.
func checkRobotFiles(s configs.Settings, config string) error {
	// Both paths are empty where there is no folder for them, which the robot reports if it needs one.
	pairing, _ := pairingFile(s.ID)
	calibration, _ := calibrationFile(s.ID)
	return checkOverwrites(
		savedFile("the brain", s.Brain.File), savedFile("the pairing record", pairing), savedFile("the calibration", calibration),
		inputFile("--config", config), inputFile("the video", videoFileOf(s.Camera.Source)),
	)
}

func calibrationFile(id protocol.ID) (string, error) { return ownFile(string(id) + ".calibration") }

// videoFileOf returns the path of the file that a camera plays, or "" if it plays none.
func videoFileOf(camera sensors.Source) string {
	if film, simulated := camera.After(sensors.Simulated); simulated {
		camera = sensors.NewSource(film)
	}
	if !camera.IsFile() {
		return ""
	}
	return camera.Reveal()
}
