package service

import (
	"fmt"
	"os"
	"os/user"
	"strconv"
)

func identity() (uid, gid int, groups []int, err error) {
	u, err := user.Lookup(account)
	if err != nil {
		return 0, 0, nil, fmt.Errorf("the service's user is missing, so install the package again: %w", err)
	}
	number := func(id string) int { n, _ := strconv.Atoi(id); return n } // on Linux they are numbers
	names, err := u.GroupIds()
	for _, id := range names {
		groups = append(groups, number(id))
	}
	return number(u.Uid), number(u.Gid), groups, err
}

// IsMe reports whether this process has the service's files.
func IsMe() bool { return os.Getenv("XDG_CONFIG_HOME") == home }

// Become makes this process, which is root's, the service's user for good. It then
// finds the service's files, leaves none that the service cannot read, and meets the permissions that it meets.
func Become() error {
	uid, gid, groups, err := identity()
	if err == nil {
		err = setIdentity(uid, gid, groups)
	}
	if err != nil {
		return err
	}
	return os.Setenv("XDG_CONFIG_HOME", home)
}
