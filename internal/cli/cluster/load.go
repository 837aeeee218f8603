package cluster

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/inventory"
)

const (
	pageSize = 1000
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
	// Also are items whose past is wanted, whether or not they exist.
	Also []*v1alpha1.ReviewItem
}

// Objects is the result of a query, by namespace.
type Objects map[string][]client.Object

// Namespaces returns those that have any object, in alphabetical order.
func (o Objects) Namespaces() []string { return slices.Sorted(maps.Keys(o)) }

// Inventory indexes one namespace.
func (o Objects) Inventory(namespace string) *inventory.Inventory {
	n := inventory.New()
	for _, obj := range o[namespace] {
		n.Put(obj)
	}
	return n
}

// Of returns the objects of one type.
func Of[T client.Object](objects []client.Object) []T {
	var typed []T
	for _, obj := range objects {
		if t, ok := obj.(T); ok {
			typed = append(typed, t)
		}
	}
	return typed
}

// Load reads what a query asks for. It needs only the verb list.
func (c *Client) Load(ctx context.Context, q Query) (Objects, error) {
	l := &loader{Client: c, objects: Objects{}, seen: map[types.UID]bool{}}
	lists := []listing{
		{&v1alpha1.ReviewWindowList{}, q.Namespace, fields.Everything()},
		{&v1alpha1.CapacitySnapshotList{}, q.Namespace, fields.Everything()},
	}
	if q.History {
		return l.objects, l.run(ctx, append(lists, history(q.Namespace)...))
	}
	lists = append(lists, listing{&v1alpha1.ReviewTransitionList{}, q.Namespace, unsettled})
	if q.Scope == "" {
		lists = append(lists, listing{&v1alpha1.ReviewItemList{}, q.Namespace, Unfinished})
	} else {
		// An item has no status.scope until the operator has seen it.
		for _, scope := range []string{q.Scope, ""} {
			lists = append(lists, listing{&v1alpha1.ReviewItemList{}, q.Namespace,
				fields.AndSelectors(Unfinished, fields.OneTermEqualSelector(v1alpha1.FieldStatusScope, scope))})
		}
	}
	if err := l.run(ctx, lists); err != nil {
		return nil, err
	}

	lists = nil
	for namespace := range l.objects {
		lists = append(lists, pastOf(namespace, l.objects[namespace], q)...)
	}
	if len(l.objects) == 0 {
		lists = pastOf(q.Namespace, nil, q)
	}
	return l.objects, l.run(ctx, lists)
}

func history(namespace string) []listing {
	return []listing{
		{&v1alpha1.ReviewItemList{}, namespace, fields.Everything()},
		{&v1alpha1.ReviewTransitionList{}, namespace, fields.Everything()},
	}
}

// pastOf returns the lists that find the finished work that still matters. An
// item that has been decided carries its own past; one that has not, or a name
// that only a reservation or a transition has, does not.
func pastOf(namespace string, objects []client.Object, q Query) []listing {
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

// Named selects one object.
func Named(name string) fields.Selector { return fields.OneTermEqualSelector("metadata.name", name) }

type listing struct {
	kind      client.ObjectList
	namespace string
	selector  fields.Selector
}

type loader struct {
	*Client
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
			found[i], _, errs[i] = l.Select(ctx, list.kind, list.namespace, list.selector)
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

// Select lists page by page, and returns the resourceVersion to watch from. kind
// is an empty list, and stays so.
func (c *Client) Select(ctx context.Context, kind client.ObjectList, namespace string, selector fields.Selector) (objects []client.Object, version string, err error) {
	for next := ""; ; {
		page := kind.DeepCopyObject().(client.ObjectList)
		err := c.List(ctx, page, &client.ListOptions{Namespace: namespace, FieldSelector: selector, Limit: pageSize, Continue: next})
		if err != nil {
			return nil, "", err
		}
		if err := meta.EachListItem(page, func(o runtime.Object) error {
			switch o := o.(type) {
			case *v1alpha1.ReviewItem: // managed fields are half of an item, and there are many items
				o.ManagedFields = nil
			case *v1alpha1.ReviewTransition:
				o.ManagedFields = nil
			}
			objects = append(objects, o.(client.Object))
			return nil
		}); err != nil {
			return nil, "", err
		}
		if next = page.GetContinue(); next == "" {
			return objects, page.GetResourceVersion(), nil
		}
	}
}
