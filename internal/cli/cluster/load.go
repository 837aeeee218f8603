package cluster

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

const (
	// maxLookups is how many narrow lists cost more than one of everything.
	maxLookups = 24
	atOnce     = 8
)

var (
	// Unfinished selects the items that have not ended.
	Unfinished = fields.AndSelectors(
		fields.OneTermNotEqualSelector(v1alpha1.FieldStatusState, string(v1alpha1.StateCompleted)),
		fields.OneTermNotEqualSelector(v1alpha1.FieldStatusState, string(v1alpha1.StateCancelled)),
		fields.OneTermNotEqualSelector(v1alpha1.FieldStatusState, string(v1alpha1.StateSuperseded)))
	unsettled = fields.AndSelectors(
		fields.OneTermNotEqualSelector(v1alpha1.FieldStatusState, string(v1alpha1.TransitionApplied)),
		fields.OneTermNotEqualSelector(v1alpha1.FieldStatusState, string(v1alpha1.TransitionIgnored)))
)

// Query says what to read.
type Query struct {
	// Namespace is "" for all.
	Namespace string
	// Scope, if set, leaves out most items of other scopes.
	Scope string
	// History asks for every item and transition. Without it, finished work is
	// read only where it bears on a decision.
	History bool
	// Schedules asks for those too, if the caller may list them.
	Schedules bool
	// Outboxes asks for finished work where a window has a receiver. No selector
	// finds the objects that still have events for it.
	Outboxes bool
	// Also are items whose past is wanted, whether or not they exist.
	Also []*v1alpha1.ReviewItem
}

// Load reads what a query asks for. It needs only the verb list.
func (c *Client) Load(ctx context.Context, q Query) (Objects, error) {
	l := &loader{Client: c, exact: q.History, objects: Objects{}, seen: map[types.UID]bool{}}
	lists := []listing{
		{&v1alpha1.ReviewWindowList{}, q.Namespace, fields.Everything()},
		{&v1alpha1.CapacitySnapshotList{}, q.Namespace, fields.Everything()},
	}
	if q.Schedules {
		lists = append(lists, listing{&v1alpha1.ReviewScheduleList{}, q.Namespace, fields.Everything()})
	}
	if q.History {
		return l.objects, l.run(ctx, append(lists, history(q.Namespace)...))
	}
	lists = append(lists, listing{&v1alpha1.ReviewTransitionList{}, q.Namespace, unsettled})
	if q.Scope == "" {
		lists = append(lists, listing{&v1alpha1.ReviewItemList{}, q.Namespace, Unfinished})
	} else {
		// The second list has the items that the operator has not seen yet, and
		// those that were reassigned, which their newer revisions follow.
		here, elsewhere := fields.OneTermEqualSelector(v1alpha1.FieldStatusScope, q.Scope), fields.OneTermNotEqualSelector(v1alpha1.FieldStatusScope, q.Scope)
		lists = append(lists,
			listing{&v1alpha1.ReviewItemList{}, q.Namespace, fields.AndSelectors(Unfinished, here)},
			listing{&v1alpha1.ReviewItemList{}, q.Namespace, fields.AndSelectors(Unfinished, elsewhere, fields.OneTermEqualSelector(v1alpha1.FieldSpecScope, q.Scope))})
	}
	if err := l.run(ctx, lists); err != nil {
		return nil, err
	}

	lists = nil
	for namespace := range l.objects {
		lists = append(lists, lookups(namespace, l.objects[namespace], q)...)
	}
	if len(l.objects) == 0 {
		lists = lookups(q.Namespace, nil, q)
	}
	return l.objects, l.run(ctx, lists)
}

func history(namespace string) []listing {
	return []listing{
		{&v1alpha1.ReviewItemList{}, namespace, fields.Everything()},
		{&v1alpha1.ReviewTransitionList{}, namespace, fields.Everything()},
	}
}

// lookups returns the lists that find the finished work that still matters. An
// item that has been decided carries its own past; one that has not, or a name
// that only a reservation or a transition has, does not.
func lookups(namespace string, objects []client.Object, q Query) []listing {
	if q.Outboxes && slices.ContainsFunc(Of[*v1alpha1.ReviewWindow](objects), func(w *v1alpha1.ReviewWindow) bool {
		return w.Spec.Delivery != nil && (q.Scope == "" || q.Scope == string(w.Spec.Scope))
	}) {
		return history(namespace)
	}
	live, names, subjects := map[string]bool{}, map[string]bool{}, map[string]bool{}
	want := func(item *v1alpha1.ReviewItem) { names[item.Name], subjects[item.Spec.Subject] = true, true }
	for _, item := range Of[*v1alpha1.ReviewItem](objects) {
		if live[item.Name] = true; item.Status.State == "" {
			want(item)
		}
	}
	for _, item := range q.Also {
		want(item)
	}
	for _, t := range Of[*v1alpha1.ReviewTransition](objects) {
		if name := string(t.Spec.Item); !live[name] {
			names[name] = true
		}
	}
	for _, w := range Of[*v1alpha1.ReviewWindow](objects) {
		for _, r := range w.Status.Reservations {
			if (q.Scope == "" || q.Scope == string(w.Spec.Scope)) && (!live[r.Item] || r.Orphan) {
				names[r.Item] = true
			}
		}
	}
	delete(subjects, "")

	var lists []listing
	for name := range names {
		lists = append(lists, listing{&v1alpha1.ReviewTransitionList{}, namespace, fields.OneTermEqualSelector(v1alpha1.FieldSpecItem, name)})
		if !live[name] {
			lists = append(lists, listing{&v1alpha1.ReviewItemList{}, namespace, Named(name)})
		}
	}
	for subject := range subjects {
		lists = append(lists, listing{&v1alpha1.ReviewItemList{}, namespace, fields.OneTermEqualSelector(v1alpha1.FieldSpecSubject, subject)})
	}
	if len(lists) > maxLookups {
		return history(namespace)
	}
	return lists
}

type listing struct {
	kind      client.ObjectList
	namespace string
	selector  fields.Selector
}

type loader struct {
	*Client
	exact   bool
	objects Objects
	seen    map[types.UID]bool
}

// run makes the lists at once, and keeps their objects and their first error in
// the lists' order, so that neither depends on a race.
func (l *loader) run(ctx context.Context, lists []listing) error {
	found, errs := make([][]client.Object, len(lists)), make([]error, len(lists))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, list := range lists {
		group.Go(func() error {
			found[i], errs[i] = l.list(ctx, list)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	for i, objects := range found {
		if errs[i] != nil {
			return errs[i]
		}
		for _, obj := range objects {
			if id := obj.GetUID(); !l.seen[id] {
				l.seen[id] = true
				l.objects[obj.GetNamespace()] = append(l.objects[obj.GetNamespace()], obj)
			}
		}
	}
	return nil
}

// list takes items and transitions from the API server's watch cache. A read from
// etcd would decode all finished work only to drop it. The rules allow for items
// that lag their ledger, as they must in the operator.
func (l *loader) list(ctx context.Context, list listing) ([]client.Object, error) {
	options := client.ListOptions{Namespace: list.namespace, FieldSelector: list.selector}
	switch list.kind.(type) {
	case *v1alpha1.ReviewItemList, *v1alpha1.ReviewTransitionList:
		if !l.exact {
			options.Raw = &metav1.ListOptions{ResourceVersion: "0"}
		}
	}
	objects, _, err := l.pages(ctx, list.kind, options)
	if _, optional := list.kind.(*v1alpha1.ReviewScheduleList); optional && (apierrors.IsForbidden(err) || notInstalled(err)) {
		return nil, nil
	}
	return objects, err
}
