// Package version says which release a binary was built from.
package version

import "runtime/debug"

// stamp is set by the linker in the Makefile and the Dockerfile.
var stamp string

// String returns the stamped version, or else the module version that `go install` recorded.
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
