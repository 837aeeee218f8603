package main

import (
	"context"
	"fmt"
	"time"
)

// A scenario is a load, and the subjects that it is put on.
type scenario struct {
	name     string
	subjects []string
	steps    func(context.Context, *run)
}

var (
	allThree  = []string{subjectOurs, subjectKueue, subjectLimit}
	withKueue = []string{subjectOurs, subjectKueue}
	oursAlone = []string{subjectOurs}
)

const defaultScenarios = "burst,spread,drain,idle,release,rollover"

var scenarios = []scenario{
	{"burst", []string{subjectOurs, subjectKueue, subjectLimit, subjectBareLimit}, burst},
	{"spread", withKueue, spread},
	{"drain", allThree, drain},
	{"idle", withKueue, idle},
	{"release", []string{subjectOurs, subjectKueue, subjectKueueStrict}, release},
	{"rollover", oursAlone, rollover},
	{"scale-30", oursAlone, scale(15_000, 30)},
	{"scale-1000", oursAlone, scale(50_000, 1000)},
	{"isolation", oursAlone, isolation},
	{"growth-held", oursAlone, growth("held", 500, addHeld)},
	{"growth-finished", oursAlone, growth("finished", 500, addFinished)},
	{"growth-transitions", oursAlone, growth("transitions", 500, addTransitions)},
	{"growth-snapshots", oursAlone, growth("snapshots", 500, addSnapshots)},
	{"growth-scopes", oursAlone, growth("scopes", 100, addScopes)},
	{"ledger", oursAlone, ledger},
	{"width-small", []string{subjectOurs, subjectUser}, width("small", 0)},
	{"width-large", []string{subjectOurs, subjectUser}, width("large", 1500)},
}

// flood creates n items over some queues that have room for them all, until all are admitted.
func flood(ctx context.Context, r *run, n int, queues []queue) ([]string, cost) {
	r.declare(ctx, queues...)
	names, jobs := r.prepare(n, queues...)
	c := r.measure(ctx, func() { r.cause(ctx, n, jobs...) })
	r.verify(ctx, n, 0)
	return names, c
}

// queuesFor returns count queues that have room for n items between them.
func queuesFor(r *run, n, count int) []queue {
	queues := make([]queue, count)
	for i := range queues {
		queues[i] = queue{name: r.name("queue"), capacity: (n + count - 1) / count}
	}
	return queues
}

func burst(ctx context.Context, r *run) {
	n := r.size(1000)
	names, c := flood(ctx, r, n, queuesFor(r, n, 1))
	r.report("burst", perSecond, float64(n)/c.seconds)
	r.report("burst-writes", writes, c.writes/float64(n))
	r.report("burst-server-cpu", seconds, c.serverCPU)
	if r.subject.describe().pid != 0 {
		r.report("cpu", seconds, c.cpu)
	}
	stored, err := r.admin.rest.Get().AbsPath(r.subject.describe().items, names[n-1]).DoRaw(ctx)
	r.check(err)
	r.report("burst-object", octets, float64(len(stored)))
}

func spread(ctx context.Context, r *run) {
	n := r.size(1000)
	_, c := flood(ctx, r, n, queuesFor(r, n, 50))
	r.report("spread", perSecond, float64(n)/c.seconds)
	r.report("spread-writes", writes, c.writes/float64(n))
}

// drain lets a paused queue's whole line in with one edit.
func drain(ctx context.Context, r *run) {
	n := r.size(2000)
	q := queue{name: "drain", capacity: n, paused: true}
	r.declare(ctx, q)
	jobs := r.subject.resume(q, r.enqueue(ctx, n, q))
	if early := r.items.counts().admissions - warmUpItems; early != 0 {
		r.check(fmt.Errorf("wrong outcome: a paused queue admitted %d", early))
	}
	c := r.measure(ctx, func() { r.cause(ctx, n, jobs...) })
	r.report("drain", perSecond, float64(n)/c.seconds)
	if r.subject.describe().pid != 0 {
		r.report("memory", mebibytes, r.operator().peakMiB)
	}
	r.verify(ctx, n, 0)
}

// idle submits one item at a time, each when the one before it has been admitted.
func idle(ctx context.Context, r *run) {
	n := r.size(100)
	q := queue{name: "idle", capacity: n}
	r.declare(ctx, q)
	r.profile(ctx, func() { r.report("idle", milliseconds, r.probes(ctx, n, q)) })
	r.verify(ctx, n, 0)
}

// release finishes an item of a full queue with a long line, and times the next admission. The
// subject comes to rest before each release. If that takes too long, the run ends with the samples
// that it has, because a release that followed at once would be slower.
func release(ctx context.Context, r *run) {
	const most, patience = 9, 3 * time.Second
	waiting := max(most, r.size(2000))
	q := queue{name: "release", capacity: 50}
	r.declare(ctx, q)
	admitted := r.admit(ctx, q.capacity, q)
	r.enqueue(ctx, waiting, q)

	var samples []float64
	before, rested := r.server(ctx), true
	r.profile(ctx, func() {
		for rested && len(samples) < most {
			finish, start := r.subject.finish(admitted[len(samples)]), time.Now()
			r.cause(ctx, 1, finish)
			samples = append(samples, millisecondsSince(start))
			rested = r.settleWithin(ctx, patience)
		}
	})
	for _, name := range admitted[:len(samples)] {
		r.items.await(ctx, name, func(s status) bool { return !s.admitted() })
	}
	r.report("release", milliseconds, median(samples))
	if rested && r.subject.describe().marksWaiting {
		r.report("release-writes", writes, r.server(ctx).writesSince(before)/most)
	}
	r.verify(ctx, q.capacity, waiting)
}
