package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/google/pprof/profile"
)

// A profiler gathers the manager's CPU profile over the timed parts of all runs.
type profiler struct{ slices []*profile.Profile }

// record profiles until done is closed. The pprof endpoint needs a duration in advance, so it
// takes one second at a time.
func (p *profiler) record(ctx context.Context, address string, done <-chan struct{}) error {
	for {
		slice, err := fetchProfile(ctx, "http://"+address+"/debug/pprof/profile?seconds=1")
		if err != nil {
			return fmt.Errorf("profiling the manager: %w", err)
		}
		p.slices = append(p.slices, slice)
		select {
		case <-done:
			return nil
		default:
		}
	}
}

func fetchProfile(ctx context.Context, url string) (*profile.Profile, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return profile.Parse(response.Body)
}

func (p *profiler) save(path string) error {
	merged, err := profile.Merge(p.slices)
	if err != nil {
		return fmt.Errorf("saving the CPU profile: %w", err)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(merged.Write(file), file.Close())
}
