package main

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// An operator is at rest when it uses less than restingCPU seconds (two clock ticks), and
	// changes no item, for restPeriod.
	restPeriod = 250 * time.Millisecond
	restingCPU = 0.015
)

// cost is what one timed part of a run took. All but seconds include the work that trails it.
type cost struct{ seconds, cpu, serverCPU, writes float64 }

// measure times the steps, and then lets the operator come to rest to count what they cost.
func (r *run) measure(ctx context.Context, steps func()) cost {
	server, operator := r.server(ctx), r.operator()
	var elapsed time.Duration
	r.profile(ctx, func() {
		start := time.Now()
		steps()
		elapsed = time.Since(start)
	})
	r.settle(ctx)
	after := r.server(ctx)
	return cost{
		seconds:   elapsed.Seconds(),
		cpu:       r.operator().cpu - operator.cpu,
		serverCPU: after.cpu - server.cpu,
		writes:    after.writesSince(server),
	}
}

// profile takes the steps, and adds them to any CPU profile that is wanted.
func (r *run) profile(ctx context.Context, steps func()) {
	var profiling errgroup.Group
	done := make(chan struct{})
	profiling.Go(func() error { return r.options.managerProfile.record(ctx, r.subject.describe().pprof, done) })
	profiling.Go(func() error { return r.options.serverProfile.record(ctx, r.subject.describe().admin, done) })
	steps()
	close(done)
	r.check(profiling.Wait())
}

// settle waits until the operator is at rest, or for one period if it is one that never rests.
func (r *run) settle(ctx context.Context) {
	for {
		cpu := r.operator().cpu
		select {
		case <-ctx.Done():
			return
		case <-time.After(restPeriod):
		}
		resting := r.operator().cpu-cpu < restingCPU && time.Since(r.items.counts().last) >= restPeriod
		if resting || !r.subject.describe().marksWaiting {
			return
		}
	}
}

// settleWithin is settle with a limit. It reports whether that was enough.
func (r *run) settleWithin(ctx context.Context, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	r.settle(ctx)
	return ctx.Err() == nil
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

func (r *run) server(ctx context.Context) serverTotals {
	totals, err := r.admin.serverTotals(ctx)
	r.check(err)
	return totals
}

func (r *run) operator() processTotals {
	pid := r.subject.describe().pid
	if pid == 0 {
		return processTotals{}
	}
	totals, err := readProcess(pid)
	r.check(err)
	return totals
}
