package main

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"
)

// object has the few fields that the harness reads, of any kind and any subject.
type object struct {
	Metadata struct{ Name, ResourceVersion string }
	Status   status
}

type status struct {
	Conditions []condition

	State, Reason, Scope string                  // ReviewItem
	Reservations         []struct{ Item string } // ReviewWindow
	AdmittedWorkloads    int                     // ClusterQueue
}

type condition struct{ Type, Status string }

func (s status) has(conditionType string) bool {
	for _, c := range s.Conditions {
		if c.Type == conditionType {
			return c.Status == "True"
		}
	}
	return false
}

// admitted holds for a ReviewItem or a Workload that has been admitted and has not finished.
func (s status) admitted() bool {
	return s.State == "ADMITTED" || s.State == "" && s.has("Admitted") && !s.has("Finished")
}

// decided holds once an operator has written a verdict of any kind.
func (s status) decided() bool { return len(s.Conditions) > 0 }

// tally is what a watch has seen so far.
type tally struct {
	status     map[string]status // by name
	decided    int               // objects that have had a verdict
	admissions int               // times that an object became admitted
	last       time.Time         // of the latest event
}

// A watch follows one collection.
type watch struct {
	mu      sync.Mutex
	seen    tally
	changed chan struct{} // closed and replaced at each event
}

func newWatch() *watch {
	return &watch{seen: tally{status: map[string]status{}}, changed: make(chan struct{})}
}

// follow feeds the watch until ctx ends. A busy server closes watches, so it resumes them.
func (w *watch) follow(ctx context.Context, c client, collection string) error {
	for version := "0"; ctx.Err() == nil; {
		stream, err := c.rest.Get().AbsPath(collection).Param("watch", "true").Param("resourceVersion", version).Stream(ctx)
		if err != nil {
			return fmt.Errorf("watching %s: %w", collection, err)
		}
		version = w.consume(json.NewDecoder(stream), version)
		_ = stream.Close()
	}
	return nil
}

// consume records events until the stream ends, and returns the version to resume from.
func (w *watch) consume(events *json.Decoder, version string) string {
	for {
		var event struct {
			Type   string
			Object object
		}
		err := events.Decode(&event)
		if event.Type == "ERROR" {
			return "0" // the version has expired: start again from the present state
		}
		if err != nil {
			return version
		}
		version = event.Object.Metadata.ResourceVersion
		w.record(event.Object)
	}
}

func (w *watch) record(o object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.seen.status[o.Metadata.Name]
	if o.Status.decided() && !before.decided() {
		w.seen.decided++
	}
	if o.Status.admitted() && !before.admitted() {
		w.seen.admissions++
	}
	w.seen.last = time.Now()
	w.seen.status[o.Metadata.Name] = o.Status
	close(w.changed)
	w.changed = make(chan struct{})
}

// until blocks until the condition holds or ctx ends.
func (w *watch) until(ctx context.Context, holds func(tally) bool) {
	for {
		w.mu.Lock()
		done, changed := holds(w.seen), w.changed
		w.mu.Unlock()
		if done {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// await blocks until the named object's status satisfies the condition or ctx ends.
func (w *watch) await(ctx context.Context, name string, holds func(status) bool) {
	w.until(ctx, func(t tally) bool { return holds(t.status[name]) })
}

// counts returns the present tally, without the objects.
func (w *watch) counts() tally {
	w.mu.Lock()
	defer w.mu.Unlock()
	counts := w.seen
	counts.status = nil
	return counts
}

func (w *watch) status(name string) status {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen.status[name]
}
