//go:build unix

package service

import (
	"errors"
	"syscall"
)

func setIdentity(uid, gid int, groups []int) error {
	return errors.Join(syscall.Setgroups(groups), syscall.Setgid(gid), syscall.Setuid(uid))
}
