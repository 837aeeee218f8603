package main

import (
	"context"

	"k8s.io/client-go/rest"
)

// namespace holds all the work of a run.
const namespace = "default"

// The subjects.
const (
	subjectOurs        = "ours"
	subjectUser        = "ours-user" // the load generator is not an administrator
	subjectKueue       = "kueue"
	subjectKueueStrict = "kueue-strict"
	subjectLimit       = "limit"
	subjectBareLimit   = "limit-bare" // with a status of one field
)

// subjects starts each subject on a fresh control plane.
var subjects = map[string]func(context.Context, options) (subject, error){
	subjectOurs:        func(ctx context.Context, o options) (subject, error) { return startOurs(ctx, o, "system:masters") },
	subjectUser:        func(ctx context.Context, o options) (subject, error) { return startOurs(ctx, o) },
	subjectKueue:       func(ctx context.Context, o options) (subject, error) { return startKueue(ctx, o, bestEffortFIFO) },
	subjectKueueStrict: func(ctx context.Context, o options) (subject, error) { return startKueue(ctx, o, strictFIFO) },
	subjectLimit:       func(ctx context.Context, o options) (subject, error) { return startLimit(ctx, o, writeReceipt) },
	subjectBareLimit:   func(ctx context.Context, o options) (subject, error) { return startLimit(ctx, o, writeState) },
}

// A queue is a scope of ours, or a ClusterQueue with its LocalQueue. Items cost one unit.
type queue struct {
	name     string
	capacity int
	paused   bool
}

// A subject is a running system under test, and the requests that make it work.
type subject interface {
	describe() description
	stop() error

	declare(q queue) job
	submit(q queue, item string) job
	resume(q queue, waiting []string) []job
	finish(item string) job

	// audit checks the subject's own books against the names of the admitted items.
	audit(ctx context.Context, c client, admitted []string) error
}

// description is what the load generator needs to know about a subject.
type description struct {
	admin, load *rest.Config // for the harness's own reads, and for the load
	items       string       // the collection that work is submitted to
	pid         int          // the operator's process; 0 if there is none
	pprof       *rest.Config // the operator's pprof endpoint, if it is being profiled

	// marksWaiting says that every waiting item gets a verdict, after which the operator rests.
	marksWaiting bool
}
