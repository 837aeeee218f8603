// Package crd carries the generated CustomResourceDefinitions, so that the
// plugin checks files by the API server's own schemas without a cluster.
package crd

import "embed"

// Bases holds bases/reviewbudget.io_PLURAL.yaml for every kind.
//
//go:embed bases/reviewbudget.io_*.yaml
var Bases embed.FS
