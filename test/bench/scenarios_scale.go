package main

import (
	"context"
	"fmt"
	"time"
)

// The scenarios in this file ask how we behave when there is much of something.

// rollover times the move of a full ledger into the next window.
func rollover(ctx context.Context, r *run) {
	n := r.size(largestLedger)
	q := queue{name: "rollover", capacity: n}
	r.declare(ctx, q)
	r.admit(ctx, n, q)
	ledgers, next := r.watch(ctx, windows), windowOf(q).successor("Carry")
	r.send(ctx, job{next.createSnapshot(next.name, time.Now())})
	r.settle(ctx)

	var moved time.Duration
	c := r.measure(ctx, func() {
		start := time.Now()
		r.send(ctx, job{next.create()})
		ledgers.await(ctx, next.name, func(s status) bool { return len(s.Reservations) == n })
		ledgers.await(ctx, q.name, func(s status) bool { return len(s.Reservations) == 0 })
		moved = time.Since(start)
		r.settle(ctx) // the items' records may follow the ledger
		r.report("rollover", seconds, max(moved, r.items.counts().last.Sub(start)).Seconds())
	})
	r.report("rollover-ledger", seconds, moved.Seconds())
	r.report("rollover-writes", writes, c.writes/float64(n))
	r.verify(ctx, n, 0)
}

// scale is a large burst over many scopes, and then a cold start on all that it left.
func scale(fullItems, fullScopes int) func(context.Context, *run) {
	return func(ctx context.Context, r *run) {
		name, n := fmt.Sprint("scale-", fullScopes), r.size(fullItems)
		_, c := flood(ctx, r, n, queuesFor(r, n, r.size(fullScopes)))
		r.report(name, perSecond, float64(n)/c.seconds)
		r.report(name+"-writes", writes, c.writes/float64(n))
		r.report(name+"-memory", mebibytes, r.operator().peakMiB)

		// One admission shows that the new process works. Its writes are not the cold start's, and
		// nor is the event that announces a new leader.
		q := queue{name: "probe", capacity: 3}
		r.declare(ctx, q)
		r.admit(ctx, 1, q) // by now its window has been opened
		warm := r.server(ctx).writes
		r.admit(ctx, 1, q)
		before, operator := r.server(ctx).writes, r.subject.(*ours)
		r.check(operator.manager.Stop())
		start := time.Now()
		r.check(operator.launch(ctx))
		r.probe(ctx, q)
		r.report(name+"-cold-start", seconds, time.Since(start).Seconds())
		r.settle(ctx)
		extra := r.server(ctx).writes - before - (before - warm)
		if r.report(name+"-cold-writes", writes, extra); extra > 0 {
			r.check(fmt.Errorf("wrong outcome: a cold start made %v writes", extra))
		}
		r.report(name+"-cold-memory", mebibytes, r.operator().peakMiB)
		r.verify(ctx, n+3, 0)
	}
}

// isolation times admissions in one scope while another rewrites the reason of all its holds.
func isolation(ctx context.Context, r *run) {
	const pause = 50 * time.Millisecond
	n := r.size(10_000)
	noisy, quiet := queue{name: "noisy", paused: true}, queue{name: "quiet", capacity: largestLedger}
	r.declare(ctx, noisy, quiet)
	left := r.enqueue(ctx, n, noisy)

	var samples []float64
	c := r.measure(ctx, func() {
		r.send(ctx, r.subject.resume(noisy, left)...)
		for len(left) > 0 && ctx.Err() == nil {
			samples = append(samples, r.probe(ctx, quiet))
			time.Sleep(pause)
			for len(left) > 0 && r.items.status(left[0]).Reason == "REVIEW_BUDGET_EXHAUSTED" {
				left = left[1:]
			}
		}
	})
	if len(samples) == 0 {
		return // the run has failed
	}
	r.report("isolation-p99", milliseconds, p99(samples))
	r.report("isolation-median", milliseconds, median(samples))
	r.report("isolation-rewrites", perSecond, float64(n)/c.seconds)
	r.verify(ctx, len(samples), n)
}

// A grower adds n of something to a scope, and returns how many items that added, none admitted.
type grower func(ctx context.Context, r *run, q queue, n int) int

// growth times an admission beside some number of things, and then beside ten times as many. Each
// size has a new scope, so that the ledger is the same for both.
func growth(thing string, fewest int, grow grower) func(context.Context, *run) {
	return func(ctx context.Context, r *run) {
		const probes = 40
		var latencies []float64
		others := 0
		for _, n := range []int{r.size(fewest), 10 * r.size(fewest)} {
			q := queue{name: r.name("growth"), capacity: largestLedger}
			r.declare(ctx, q)
			others += grow(ctx, r, q, n)
			r.profile(ctx, func() { latencies = append(latencies, r.probes(ctx, probes, q)) })
			r.report(fmt.Sprintf("growth-%s-%d", thing, n), milliseconds, latencies[len(latencies)-1])
		}
		r.report("growth-"+thing, times, latencies[1]/latencies[0])
		r.verify(ctx, 2*probes, others)
	}
}

// addHeld adds items that can never fit, and so do not block the line.
func addHeld(ctx context.Context, r *run, q queue, n int) int {
	r.submitWaiting(ctx, repeat(n, func(int) job { return job{createItem(q.name, r.name(q.name), q.capacity+1)} }))
	return n
}

func addFinished(ctx context.Context, r *run, q queue, n int) int {
	for done := 0; done < n; done += q.capacity {
		names := r.admit(ctx, min(n-done, q.capacity), q)
		r.send(ctx, repeat(len(names), func(i int) job { return r.subject.finish(names[i]) })...)
		for _, name := range names {
			r.items.await(ctx, name, inState("COMPLETED"))
		}
		r.settle(ctx)
	}
	return n
}

// addTransitions defers each of a few items again and again.
func addTransitions(ctx context.Context, r *run, q queue, n int) int {
	names, later := r.admit(ctx, 50, q), deferUntil(time.Now().Add(12*time.Hour))
	r.createAll(ctx, transitions, repeat(max(n, len(names)), func(i int) job {
		return job{createTransition(r.name("defer"), names[i%len(names)], later)}
	}))
	return len(names)
}

func addSnapshots(ctx context.Context, r *run, q queue, n int) int {
	w := windowOf(q)
	r.createAll(ctx, snapshots, repeat(n, func(i int) job {
		return job{w.createSnapshot(r.name(q.name), w.start.Add(time.Duration(i)*time.Second))}
	}))
	return 0
}

// addScopes brings the number of scopes up to n.
func addScopes(ctx context.Context, r *run, _ queue, n int) int {
	existing, err := r.admin.list(ctx, windows)
	r.check(err)
	r.declare(ctx, queuesFor(r, 1, max(0, n-len(existing)))...)
	return 0
}

// ledger times the last few admissions into ledgers of several sizes.
func ledger(ctx context.Context, r *run) {
	total := 0
	for _, size := range []int{10, 100, 500, 1000, largestLedger} {
		if size > max(10, r.size(largestLedger)) {
			break
		}
		q, probes := queue{name: r.name("ledger"), capacity: size}, min(size-1, 15)
		r.declare(ctx, q)
		r.admit(ctx, size-probes, q)
		r.profile(ctx, func() { r.report(fmt.Sprint("ledger-", size), milliseconds, r.probes(ctx, probes, q)) })
		total += size
	}
	r.verify(ctx, total, 0)
}

func repeat(n int, build func(i int) job) []job {
	jobs := make([]job, n)
	for i := range jobs {
		jobs[i] = build(i)
	}
	return jobs
}

// createAll sends jobs that each create one object in a collection, and waits for their verdicts.
func (r *run) createAll(ctx context.Context, collection string, jobs []job) {
	existing, err := r.admin.list(ctx, collection)
	r.check(err)
	w := r.watch(ctx, collection)
	r.send(ctx, jobs...)
	w.until(ctx, func(t tally) bool { return t.decided >= len(existing)+len(jobs) })
	r.settle(ctx)
}
