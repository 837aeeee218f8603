package main

import (
	"fmt"
	"time"
)

const (
	ourGroup    = "reviewbudget.io"
	ourAPI      = "/apis/" + ourGroup + "/v1alpha1/namespaces/" + namespace
	windows     = ourAPI + "/reviewwindows"
	snapshots   = ourAPI + "/capacitysnapshots"
	items       = ourAPI + "/reviewitems"
	transitions = ourAPI + "/reviewtransitions"
	ourKind     = `"apiVersion":"` + ourGroup + `/v1alpha1","kind":`

	// loadUser is the name that the load generator has on our control planes.
	loadUser = "bench"
	// largestLedger is the most reservations that a window can hold.
	largestLedger = 2000
)

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// A window is a ReviewWindow that is open for a day from its start.
type window struct {
	name, scope, mode, rollover string
	capacity                    int
	start                       time.Time
}

// windowOf returns the first window of a queue.
func windowOf(q queue) window {
	w := window{name: q.name, scope: q.name, mode: "Enforce", rollover: "Carry", capacity: q.capacity, start: time.Now().Add(-6 * time.Hour)}
	if q.paused {
		w.mode = "Paused"
	}
	return w
}

func (w window) end() time.Time { return w.start.Add(24 * time.Hour) }

// successor returns a window that takes over from w as soon as it is created.
func (w window) successor(rollover string) window {
	w.name, w.rollover, w.start = w.name+"-next", rollover, w.start.Add(time.Hour)
	return w
}

func (w window) create() request {
	return create(windows, `{`+ourKind+`"ReviewWindow","metadata":{"name":%q},"spec":{
		"scope":%q,"start":%q,"end":%q,"queueLimit":%d,"maxSnapshotAge":"24h","mode":%q,"rollover":%q}}`,
		w.name, w.scope, timestamp(w.start), timestamp(w.end()), largestLedger, w.mode, w.rollover)
}

func (w window) createSnapshot(name string, capturedAt time.Time) request {
	return create(snapshots, `{`+ourKind+`"CapacitySnapshot","metadata":{"name":%q},"spec":{
		"scope":%q,"window":%q,"capacity":%d,"capturedAt":%q,"owner":"docs-team"}}`,
		name, w.scope, w.name, w.capacity, timestamp(capturedAt))
}

func createItem(scope, name string, cost int) request {
	return create(items, `{`+ourKind+`"ReviewItem","metadata":{"name":%q},"spec":{"scope":%q,"revision":"r1","cost":%d}}`,
		name, scope, cost)
}

// An action is the part of a transition's spec that says what to do.
type action string

const (
	complete  action = `"action":"Complete","evidence":"https://example.org/reviews/881"`
	cancel    action = `"action":"Cancel","justification":"no longer needed"`
	override  action = `"action":"Override","justification":"needed today"`
	carryOver action = `"action":"CarryOver","justification":"still in review"`
)

func deferUntil(until time.Time) action {
	return action(fmt.Sprintf(`"action":"Defer","justification":"not yet","until":%q`, timestamp(until)))
}

func reassignTo(scope string) action {
	return action(fmt.Sprintf(`"action":"Reassign","justification":"another team's","toScope":%q`, scope))
}

func createTransition(name, item string, a action) request {
	return create(transitions, `{`+ourKind+`"ReviewTransition","metadata":{"name":%q},"spec":{"item":%q,"revision":"r1","actor":%q,%s}}`,
		name, item, loadUser, a)
}
