package main

import (
	"context"
	"slices"
	"time"
)

// widthSamples is how many times each path is timed.
const widthSamples = 9

func inState(state string) func(status) bool {
	return func(s status) bool { return s.State == state }
}

// width times every path other than a plain admission, from the request until its effect shows,
// in a scope that has `extra` more reservations, and as many more held items, than it needs.
func width(label string, extra int) func(context.Context, *run) {
	return func(ctx context.Context, r *run) {
		const n = widthSamples
		reserved, waiting := 5*n+r.size(extra), 6*n+r.size(extra)
		q, other := queue{name: "width", capacity: reserved}, queue{name: "other", capacity: n}
		r.declare(ctx, q, other)
		admitted, held := r.admit(ctx, reserved, q), r.enqueue(ctx, waiting, q)

		timed := func(path string, sample func(i int) float64) {
			samples := make([]float64, n)
			r.profile(ctx, func() {
				for i := range samples {
					samples[i] = sample(i)
					r.settle(ctx)
				}
			})
			r.report("width-"+label+"-"+path, milliseconds, median(samples))
		}
		submit := func(effect func(status) bool) func(int) float64 {
			return func(int) float64 {
				names, jobs := r.prepare(1, q)
				return r.latency(ctx, jobs[0], r.items, names[0], effect)
			}
		}
		transition := func(names []string, a action, effect func(status) bool) func(int) float64 {
			return func(i int) float64 {
				return r.latency(ctx, job{createTransition(r.name("transition"), names[i], a)}, r.items, names[i], effect)
			}
		}

		timed("hold", submit(inState("HOLD")))
		// Each of these four lets the head of the line in.
		timed("complete", transition(admitted, complete, inState("COMPLETED")))
		timed("cancel", transition(admitted[n:], cancel, inState("CANCELLED")))
		timed("defer", transition(admitted[2*n:], deferUntil(time.Now().Add(12*time.Hour)), inState("HOLD")))
		timed("reassign", transition(admitted[3*n:], reassignTo(other.name),
			func(s status) bool { return s.Scope == other.name && s.admitted() }))
		held = slices.DeleteFunc(held, func(name string) bool { return r.items.status(name).admitted() })
		timed("override", transition(held, override, status.admitted))

		ledgers, next := r.watch(ctx, windows), windowOf(q).successor("Manual")
		r.send(ctx, job{next.createSnapshot(next.name, time.Now()), next.create()})
		ledgers.await(ctx, next.name, status.decided)
		r.settle(ctx)
		timed("carryover", func(i int) float64 {
			return r.latency(ctx, job{createTransition(r.name("transition"), admitted[4*n+i], carryOver)},
				ledgers, next.name, func(s status) bool { return len(s.Reservations) > i })
		})
		r.verify(ctx, reserved+2*n, waiting-n)

		// Observe admits all that is over the budget, so it has a scope of its own.
		q = queue{name: "observed"}
		observed := windowOf(q)
		observed.mode = "Observe"
		r.send(ctx, job{observed.create(), observed.createSnapshot(q.name, time.Now())})
		r.admit(ctx, r.size(extra), q)
		timed("observe", submit(status.admitted))
		r.verify(ctx, reserved+3*n+r.size(extra), waiting-n)
	}
}
