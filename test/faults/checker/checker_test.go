package checker

import (
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/test/faults/history"
)

const start, noon, end v1alpha1.Time = "2027-01-04T09:00:00Z", "2027-01-04T12:00:00Z", "2027-01-11T09:00:00Z"

// A life is the versions that one review leaves, from its window to its release.
type life struct {
	opened, reserved, released     *v1alpha1.ReviewWindow
	snapshot                       *v1alpha1.CapacitySnapshot
	submitted, admitted, completed *v1alpha1.ReviewItem
	complete, applied              *v1alpha1.ReviewTransition
	order                          []metav1.Object
}

func changed[T runtime.Object](object T, change func(T)) T {
	object = object.DeepCopyObject().(T)
	change(object)
	return object
}

func newLife() *life {
	basis := v1alpha1.Basis{
		DecidedAt: noon, Window: "w", WindowGeneration: 1, Start: start, End: end,
		QueueLimit: 1, MaxSnapshotAgeSeconds: 86400, Snapshot: "s", Capacity: 2, CapturedAt: start,
	}
	l := &life{
		opened: &v1alpha1.ReviewWindow{
			ObjectMeta: metav1.ObjectMeta{Name: "w", Generation: 1, Annotations: map[string]string{v1alpha1.AnnotationLedger: "w"}},
			Spec: v1alpha1.ReviewWindowSpec{Start: start, End: end, WindowSettings: v1alpha1.WindowSettings{
				Scope: "docs", QueueLimit: 1, MaxSnapshotAge: "1d", Mode: v1alpha1.ModeEnforce, CompletedWork: v1alpha1.CompletedWorkConsume,
			}},
			Status: v1alpha1.ReviewWindowStatus{Evaluation: v1alpha1.Evaluation{ObservedGeneration: 1}, OpenedAt: start},
		},
		snapshot: &v1alpha1.CapacitySnapshot{
			ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: v1alpha1.CapacitySnapshotSpec{Scope: "docs", Window: "w", Capacity: 2, CapturedAt: start},
		},
		submitted: &v1alpha1.ReviewItem{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: v1alpha1.ReviewItemSpec{Scope: "docs", Revision: "r1", Cost: 2}},
		complete: &v1alpha1.ReviewTransition{
			ObjectMeta: metav1.ObjectMeta{Name: "done"}, Spec: v1alpha1.ReviewTransitionSpec{Item: "a", Revision: "r1", Action: v1alpha1.ActionComplete},
		},
	}
	l.reserved = changed(l.opened, func(w *v1alpha1.ReviewWindow) {
		w.Status.LedgerVersion, w.Status.Used, w.Status.Slots, w.Status.Bases = 1, 2, 1, []v1alpha1.Basis{basis}
		w.Status.Reservations = []v1alpha1.Reservation{{Item: "a", Revision: "r1", Cost: 2, Version: 1, Receipt: &v1alpha1.Receipt{}}}
	})
	l.released = changed(l.opened, func(w *v1alpha1.ReviewWindow) { w.Status.LedgerVersion, w.Status.Used, w.Status.Consumed = 2, 2, 2 })
	l.admitted = changed(l.submitted, func(i *v1alpha1.ReviewItem) {
		i.Status.Scope, i.Status.State = "docs", v1alpha1.StateAdmitted
		i.Status.Record = &record{Decision: v1alpha1.DecisionAdmitted, Reason: "RESERVED", Basis: basis, LedgerVersion: 1, Cost: 2}
	})
	l.completed = changed(l.admitted, func(i *v1alpha1.ReviewItem) { i.Status.State = v1alpha1.StateCompleted })
	l.applied = changed(l.complete, func(t *v1alpha1.ReviewTransition) { t.Status.State = v1alpha1.TransitionApplied })
	l.order = []metav1.Object{l.opened, l.snapshot, l.submitted, l.reserved, l.admitted, l.complete, l.completed, l.released, l.applied}
	return l
}

func (l *life) swap(a, b metav1.Object) {
	i, j := slices.Index(l.order, a), slices.Index(l.order, b)
	l.order[i], l.order[j] = b, a
}

func (l *life) insertAfter(object metav1.Object, inserted ...metav1.Object) {
	l.order = slices.Insert(l.order, slices.Index(l.order, object)+1, inserted...)
}

func (l *life) drop(object metav1.Object) {
	l.order = slices.DeleteFunc(l.order, func(other metav1.Object) bool { return other == object })
}

func (l *life) held(reason v1alpha1.Reason) *v1alpha1.ReviewItem {
	return changed(l.admitted, func(i *v1alpha1.ReviewItem) {
		i.Status.State, i.Status.Reason = v1alpha1.StateHold, reason
		i.Status.Record.Decision, i.Status.Record.Reason = v1alpha1.DecisionHold, reason
	})
}

func TestEachRuleCanBeBroken(t *testing.T) {
	for name, test := range map[string]struct {
		breaks Rule
		spoil  func(*life)
	}{
		"a sound history": {"", func(*life) {}},
		"over capacity":   {WithinLimits, func(l *life) { l.snapshot.Spec.Capacity, l.reserved.Status.Bases[0].Capacity = 1, 1 }},
		"past the queue limit": {WithinLimits, func(l *life) {
			l.reserved.Spec.QueueLimit, l.reserved.Status.Bases[0].QueueLimit = 0, 0
		}},
		"too cheap":              {WithinLimits, func(l *life) { l.submitted.Spec.Cost = 1 }},
		"an override of its own": {WithinLimits, func(l *life) { l.reserved.Status.Reservations[0].Override = true }},
		"an outranked snapshot": {CurrentCapacity, func(l *life) {
			l.insertAfter(l.snapshot, changed(l.snapshot, func(s *v1alpha1.CapacitySnapshot) { s.Name, s.Spec.CapturedAt = "later", noon }))
		}},
		"a sealed window":           {OneLedger, func(l *life) { l.opened.Status.Sealed = &v1alpha1.Seal{By: "next"} }},
		"a wrong total":             {AddsUp, func(l *life) { l.reserved.Status.Used = 1 }},
		"a version that skips":      {AddsUp, func(l *life) { l.released.Status.LedgerVersion = 3 }},
		"told before it is taken":   {Backed, func(l *life) { l.swap(l.reserved, l.admitted) }},
		"given back before its end": {Backed, func(l *life) { l.swap(l.completed, l.released) }},
		"ended by nobody":           {NotLost, func(l *life) { l.drop(l.complete) }},
		"superseded by nothing":     {NotLost, func(l *life) { l.completed.Status.State = v1alpha1.StateSuperseded }},
		"not consumed":              {CountedOnce, func(l *life) { l.released.Status.Consumed, l.released.Status.Used = 0, 0 }},
		"consumed twice": {CountedOnce, func(l *life) {
			l.insertAfter(l.released,
				changed(l.reserved, func(w *v1alpha1.ReviewWindow) { w.Status.LedgerVersion, w.Status.Used, w.Status.Consumed = 3, 4, 2 }),
				changed(l.released, func(w *v1alpha1.ReviewWindow) { w.Status.LedgerVersion, w.Status.Used, w.Status.Consumed = 4, 4, 4 }))
		}},
		"back after its end":     {Final, func(l *life) { l.insertAfter(l.completed, l.admitted) }},
		"told another record":    {Replays, func(l *life) { l.admitted.Status.Record.Used = 1 }},
		"held for no reason":     {Replays, func(l *life) { l.insertAfter(l.submitted, l.held("QUEUE_FULL")) }},
		"admitted with no event": {Delivered, func(l *life) { l.opened.Spec.Delivery = &v1alpha1.Receiver{} }},
		"an event that is dropped": {Delivered, func(l *life) {
			l.admitted.Status.Delivery = &v1alpha1.Outbox{Pending: []v1alpha1.Event{{ID: "1"}}}
		}},
		"never released": {Converges, func(l *life) { l.drop(l.released) }},
		"held although it fits": {Converges, func(l *life) {
			l.opened.Status.Held = 1
			l.order = []metav1.Object{l.opened, l.snapshot, l.submitted, l.held("REVIEW_BUDGET_EXHAUSTED")}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			l, c := newLife(), New()
			test.spoil(l)
			for i, object := range l.order {
				c.Observe(history.Event{Revision: int64(i + 1), Object: object})
			}
			c.Violations = append(c.Violations, c.Unrest(time.Unix(seconds(noon), 0))...)
			if sound := test.breaks == ""; sound != (len(c.Violations) == 0) || !sound && !c.Broke(test.breaks) {
				t.Errorf("want a violation of %q, and got %v", test.breaks, c.Violations)
			}
		})
	}
}
