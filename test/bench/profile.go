package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/google/pprof/profile"
	"k8s.io/client-go/rest"
)

// A profiler gathers one program's CPU profile over the timed steps of all runs.
type profiler struct {
	path   string // empty if no profile is wanted
	slices []*profile.Profile
}

// record profiles a server until done is closed. The pprof endpoint needs a duration in advance,
// so it takes one second at a time.
func (p *profiler) record(ctx context.Context, server *rest.Config, done <-chan struct{}) error {
	if p.path == "" || server == nil {
		return nil
	}
	c, err := newClient(server)
	if err != nil {
		return err
	}
	for {
		data, err := c.rest.Get().AbsPath("/debug/pprof/profile").Param("seconds", "1").DoRaw(ctx)
		if err != nil {
			return fmt.Errorf("profiling for %s: %w", p.path, err)
		}
		slice, err := profile.ParseData(data)
		if err != nil {
			return fmt.Errorf("profiling for %s: %w", p.path, err)
		}
		p.slices = append(p.slices, slice)
		select {
		case <-done:
			return nil
		default:
		}
	}
}

func (p *profiler) save() error {
	if p.path == "" {
		return nil
	}
	merged, err := profile.Merge(p.slices)
	if err != nil {
		return fmt.Errorf("saving %s: %w", p.path, err)
	}
	file, err := os.Create(p.path)
	if err != nil {
		return err
	}
	return errors.Join(merged.Write(file), file.Close())
}
