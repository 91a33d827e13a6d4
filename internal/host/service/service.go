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

	"wwn/internal/atomicfile"
)

// These agree with packaging/wwn.service.
const (
	Settings = "/etc/wwn/wwn.toml"
	unit     = "wwn.service"
	account  = "wwn"
	home     = "/var/lib" // as XDG_CONFIG_HOME, so that its files are in /var/lib/wwn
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
// It stops first, since its old settings say which servos to release.
func Reconfigure(ctx context.Context, settings []byte) error {
	_, group, _, err := identity()
	if err != nil {
		return err
	}
	for _, step := range []func() error{
		func() error { return run(ctx, "systemctl", "stop", unit) },
		func() error { return os.MkdirAll(filepath.Dir(Settings), 0o755) },
		func() error { return atomicfile.Write(Settings, settings) },
		func() error { return os.Chown(Settings, 0, group) },
		func() error { return os.Chmod(Settings, 0o640) }, // it may hold passwords
		func() error { return run(ctx, "systemctl", "enable", "--now", unit) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// EnableI2C switches the bus on, now and at each boot.
func EnableI2C(ctx context.Context) error { return run(ctx, "raspi-config", "nonint", "do_i2c", "0") }

// AddToBoot puts a line in the Pi's config.txt, unless it is there. It acts from the next boot.
func AddToBoot(line string) error {
	text, err := os.ReadFile(bootConfig)
	if err != nil || bytes.Contains(append([]byte("\n"), text...), []byte("\n"+line)) {
		return err
	}
	file, err := os.OpenFile(bootConfig, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n[all]\n" + line + "\n") // the file may end in a section for another model
	return errors.Join(err, file.Sync(), file.Close())
}
