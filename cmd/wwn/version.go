package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by make.
var version string

type versionCommand struct{}

func (versionCommand) Run() error {
	build, _ := debug.ReadBuildInfo()
	_, err := fmt.Printf("wwn %s (%s, %s/%s)\n", cmp.Or(version, build.Main.Version), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
