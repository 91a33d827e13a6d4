//go:build !unix

package service

import "errors"

func setIdentity(int, int, []int) error { return errors.ErrUnsupported }
