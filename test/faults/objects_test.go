package faults

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// Resources, as the proxy names them.
const (
	windows     = "reviewwindows"
	snapshots   = "capacitysnapshots"
	items       = "reviewitems"
	transitions = "reviewtransitions"
)

var resources = []string{windows, snapshots, items, transitions}

func in(d time.Duration) v1alpha1.Time { return v1alpha1.NewTime(time.Now().Add(d)) }

// window returns a window of the scope "docs" that opened an hour ago.
func window(name string) *v1alpha1.ReviewWindow {
	return &v1alpha1.ReviewWindow{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.ReviewWindowSpec{
		Start: in(-time.Hour), End: in(24 * time.Hour),
		WindowSettings: v1alpha1.WindowSettings{Scope: "docs", QueueLimit: 100, MaxSnapshotAge: "1d"},
	}}
}

// snapshot returns a snapshot that is named after its window and was captured at its start.
func snapshot(w *v1alpha1.ReviewWindow, capacity int) *v1alpha1.CapacitySnapshot {
	return &v1alpha1.CapacitySnapshot{ObjectMeta: metav1.ObjectMeta{Name: w.Name}, Spec: v1alpha1.CapacitySnapshotSpec{
		Scope: w.Spec.Scope, Window: v1alpha1.Name(w.Name), Capacity: v1alpha1.Units(capacity), CapturedAt: w.Spec.Start, Owner: "docs-team",
	}}
}

func item(name string, cost int) *v1alpha1.ReviewItem {
	return &v1alpha1.ReviewItem{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       v1alpha1.ReviewItemSpec{Scope: "docs", Revision: "r1", Cost: v1alpha1.Cost(cost)},
	}
}

func transition(of *v1alpha1.ReviewItem, action v1alpha1.Action) *v1alpha1.ReviewTransition {
	t := &v1alpha1.ReviewTransition{
		ObjectMeta: metav1.ObjectMeta{Name: of.Name + "-" + strings.ToLower(string(action))},
		Spec:       v1alpha1.ReviewTransitionSpec{Item: v1alpha1.Name(of.Name), Revision: of.Spec.Revision, Action: action, Actor: "reviewer"},
	}
	if action == v1alpha1.ActionComplete {
		t.Spec.Evidence = "https://example.org/reviews/" + of.Name
	} else {
		t.Spec.Justification = "It is part of the test."
	}
	return t
}

func mergePatch(format string, args ...any) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
}
