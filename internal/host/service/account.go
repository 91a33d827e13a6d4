package service

import (
	"fmt"
	"os"
	"os/user"
	"strconv"
)

// identity returns the IDs of the service's user, of its main group and of all its groups.
func identity() (uid, gid int, groups []int, err error) {
	serviceUser, err := user.Lookup(account)
	if err != nil {
		return 0, 0, nil, fmt.Errorf("the service's user is missing, so install the package again: %w", err)
	}
	groupIDs, err := serviceUser.GroupIds()
	for _, id := range groupIDs {
		groups = append(groups, parseID(id))
	}
	return parseID(serviceUser.Uid), parseID(serviceUser.Gid), groups, err
}

// parseID converts a user or group ID, which on Linux is always a number.
func parseID(id string) int {
	number, _ := strconv.Atoi(id)
	return number
}

// IsMe reports whether this process has the service's files.
func IsMe() bool { return os.Getenv("XDG_CONFIG_HOME") == configHome }

// Become switches this process from root to the service's user, for good. The process then finds the
// service's files, leaves none that the service cannot read, and has the same permissions as the service.
func Become() error {
	uid, gid, groups, err := identity()
	if err != nil {
		return err
	}
	if err := setIdentity(uid, gid, groups); err != nil {
		return err
	}
	return os.Setenv("XDG_CONFIG_HOME", configHome)
}
