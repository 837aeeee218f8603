// Package faults runs real manager processes against a real etcd and
// kube-apiserver, breaks them, and has package checker judge what was stored.
// docs/guarantees.md describes the method.
//
// The tests run only with -faults, which `make test-faults` passes.
package faults
