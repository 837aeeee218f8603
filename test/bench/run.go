package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// A run is one scenario on one subject. Its first error cancels its context, after which every
// step returns at once, so a scenario reads as a plain list of steps.
type run struct {
	subject  subject
	options  options
	load     client
	admin    client
	items    *watch
	cancel   context.CancelCauseFunc
	numbered int
	figures  []figure
}

// perform runs a scenario on a fresh instance of the named subject.
func perform(ctx context.Context, s scenario, subjectName string, o options) (figures []figure, err error) {
	subject, err := subjects[subjectName](ctx, o)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, subject.stop()) }()

	ctx, stop := context.WithTimeoutCause(ctx, o.timeout, fmt.Errorf("not done after %s", o.timeout))
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	r := &run{subject: subject, options: o, cancel: cancel}
	if r.load, err = newClient(subject.describe().load); err != nil {
		return nil, err
	}
	if r.admin, err = newClient(subject.describe().admin); err != nil {
		return nil, err
	}
	r.items = r.watch(ctx, subject.describe().items)
	r.warmUp(ctx)
	s.steps(ctx, r)
	if err := context.Cause(ctx); err != nil {
		seen := r.items.counts()
		return nil, fmt.Errorf("%w (after %d verdicts and %d admissions)", err, seen.decided, seen.admissions)
	}
	return r.figures, nil
}

func (r *run) check(err error) {
	if err != nil {
		r.cancel(err)
	}
}

func (r *run) report(name string, u unit, value float64) {
	r.figures = append(r.figures, figure{name, u, value})
}

// size scales a scenario's size by the -size flag.
func (r *run) size(n int) int { return max(1, int(float64(n)*r.options.size)) }

func (r *run) watch(ctx context.Context, collection string) *watch {
	w := newWatch()
	go func() { r.check(w.follow(ctx, r.admin, collection)) }()
	return w
}

func (r *run) send(ctx context.Context, jobs ...job) { r.check(r.load.send(ctx, jobs...)) }

// warmUpItems are admitted before every scenario, so that no subject is timed while it starts.
const warmUpItems = 5

func (r *run) warmUp(ctx context.Context) {
	q := queue{name: "warm-up", capacity: warmUpItems}
	r.declare(ctx, q)
	r.admit(ctx, warmUpItems, q)
}

func (r *run) declare(ctx context.Context, queues ...queue) {
	jobs := make([]job, len(queues))
	for i, q := range queues {
		jobs[i] = r.subject.declare(q)
	}
	r.send(ctx, jobs...)
	r.settle(ctx)
}

// name returns an object name that this run has not used.
func (r *run) name(prefix string) string {
	r.numbered++
	return fmt.Sprintf("%s-%05d", prefix, r.numbered)
}

// prepare names n items, deals them to the queues in turn, and encodes their requests.
func (r *run) prepare(n int, queues ...queue) (names []string, jobs []job) {
	for i := range n {
		q := queues[i%len(queues)]
		names = append(names, r.name(q.name))
		jobs = append(jobs, r.subject.submit(q, names[i]))
	}
	return names, jobs
}

// cause sends the jobs, and waits for the n admissions that they lead to.
func (r *run) cause(ctx context.Context, n int, jobs ...job) {
	want := r.items.counts().admissions + n
	r.send(ctx, jobs...)
	r.items.until(ctx, func(t tally) bool { return t.admissions >= want })
}

// admit submits n items that fit, and waits until they are admitted.
func (r *run) admit(ctx context.Context, n int, queues ...queue) []string {
	names, jobs := r.prepare(n, queues...)
	r.cause(ctx, n, jobs...)
	r.settle(ctx)
	return names
}

// enqueue submits n items that must wait, and waits until the subject has dealt with them.
func (r *run) enqueue(ctx context.Context, n int, q queue) []string {
	names, jobs := r.prepare(n, q)
	r.submitWaiting(ctx, jobs)
	return names
}

func (r *run) submitWaiting(ctx context.Context, jobs []job) {
	want := r.items.counts().decided + len(jobs)
	r.send(ctx, jobs...)
	if r.subject.describe().marksWaiting {
		r.items.until(ctx, func(t tally) bool { return t.decided >= want })
	}
	r.settle(ctx)
}

// probe submits one item that fits, and returns the milliseconds until it is admitted.
func (r *run) probe(ctx context.Context, q queue) float64 {
	names, jobs := r.prepare(1, q)
	return r.latency(ctx, jobs[0], r.items, names[0], status.admitted)
}

// probes returns the median of n probes in turn.
func (r *run) probes(ctx context.Context, n int, q queue) float64 {
	samples := make([]float64, n)
	for i := range samples {
		samples[i] = r.probe(ctx, q)
	}
	return median(samples)
}

// latency sends a job, and returns the milliseconds until the named object shows its effect.
func (r *run) latency(ctx context.Context, j job, w *watch, name string, effect func(status) bool) float64 {
	start := time.Now()
	r.send(ctx, j)
	w.await(ctx, name, effect)
	return millisecondsSince(start)
}

// verify fails the run unless storage holds exactly these numbers of admitted and other items,
// besides those of the warm-up, and the subject's own books agree.
func (r *run) verify(ctx context.Context, wantAdmitted, wantOthers int) {
	items, err := r.admin.list(ctx, r.subject.describe().items)
	r.check(err)
	var admitted []string
	for _, item := range items {
		if item.Status.admitted() {
			admitted = append(admitted, item.Metadata.Name)
		}
	}
	if got, others := len(admitted)-warmUpItems, len(items)-len(admitted); got != wantAdmitted || others != wantOthers {
		r.check(fmt.Errorf("wrong outcome: %d admitted and %d not, want %d and %d", got, others, wantAdmitted, wantOthers))
	}
	// Kueue brings a ClusterQueue's status up to date a second later.
	if err := eventually(ctx, 15*time.Second, func() error { return r.subject.audit(ctx, r.admin, admitted) }); err != nil {
		r.check(fmt.Errorf("wrong outcome: %w", err))
	}
}

// eventually tries until it succeeds or has no patience left, and returns the last try's error.
func eventually(ctx context.Context, patience time.Duration, try func() error) (err error) {
	_ = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		err = try()
		return err == nil, nil
	})
	return err
}
