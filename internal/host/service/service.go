// Package service knows the robot that systemd runs: where its files are, and how to start it.
package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"wwn/internal/atomicfile"
)

// These names and paths agree with packaging/wwn.service.
const (
	Settings = "/etc/wwn/wwn.toml"
	unit     = "wwn.service"
	account  = "wwn"
	// configHome is the service's XDG_CONFIG_HOME, which puts its files in /var/lib/wwn.
	configHome = "/var/lib"
)

const bootConfig = "/boot/firmware/config.txt"

// IsSetUp reports whether wwn setup has been run on this machine.
func IsSetUp() bool {
	_, err := os.Stat(Settings)
	return err == nil
}

// run runs a program, whose output is its error if it fails.
func run(ctx context.Context, program string, args ...string) error {
	if out, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", program, args[0], err, bytes.TrimSpace(out))
	}
	return nil
}

// CheckInstalled reports why the service cannot be set up by this process, if it cannot.
func CheckInstalled(ctx context.Context) error {
	if os.Geteuid() != 0 {
		return errors.New("setup changes the system: run  sudo wwn setup")
	}
	if _, err := exec.LookPath("systemctl"); err != nil {
		return errors.New("setup needs systemd: without it, use wwn run")
	}
	if err := run(ctx, "systemctl", "cat", unit); err != nil {
		return fmt.Errorf("the service is not installed: install the package, or run  sudo make install  (%w)", err)
	}
	return nil
}

// Reconfigure gives the service new settings, and has it start at boot and now.
// The service is stopped first, since its old settings say which servos to release.
func Reconfigure(ctx context.Context, settings []byte) error {
	_, group, _, err := identity()
	if err != nil {
		return err
	}
	if err := run(ctx, "systemctl", "stop", unit); err != nil {
		return err
	}
	if err := writeSettings(settings, group); err != nil {
		return err
	}
	return run(ctx, "systemctl", "enable", "--now", unit)
}

// writeSettings saves the settings so that only root and the given group can read them, since they may hold passwords.
func writeSettings(settings []byte, group int) error {
	if err := os.MkdirAll(filepath.Dir(Settings), 0o755); err != nil {
		return err
	}
	if err := atomicfile.Write(Settings, settings); err != nil {
		return err
	}
	if err := os.Chown(Settings, 0, group); err != nil {
		return err
	}
	return os.Chmod(Settings, 0o640)
}

// EnableI2C switches the bus on, now and at each boot.
func EnableI2C(ctx context.Context) error { return run(ctx, "raspi-config", "nonint", "do_i2c", "0") }

// AddToBoot puts a line in the Pi's config.txt, unless it is there. It acts from the next boot.
func AddToBoot(line string) error {
	text, err := os.ReadFile(bootConfig)
	if err != nil {
		return err
	}
	if strings.Contains("\n"+string(text), "\n"+line) {
		return nil
	}
	file, err := os.OpenFile(bootConfig, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	// The [all] heading is needed because the file may end in a section for another model of Pi.
	_, err = file.WriteString("\n[all]\n" + line + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}
