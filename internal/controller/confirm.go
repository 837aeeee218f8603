package controller

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/admission"
	"github.com/reviewbudget/reviewbudget/internal/translate"
)

// confirm reads live what the plan must not take from a cache, and returns
// errStale if any of it is not what the plan was made from.
func (c *cycle) confirm(ctx context.Context) error {
	confirm := &c.plan.Confirm
	if confirm.Windows {
		if err := c.confirmWindows(ctx); err != nil {
			return err
		}
	}
	if len(confirm.Items) > 0 {
		if err := c.confirmItems(ctx, confirm.Items); err != nil {
			return err
		}
	}
	if err := c.confirmTransitions(ctx); err != nil {
		return err
	}
	if confirm.SnapshotsOf != "" {
		return c.confirmSnapshots(ctx, confirm.SnapshotsOf)
	}
	return nil
}

func (c *cycle) confirmWindows(ctx context.Context) error {
	planned := map[string]client.Object{}
	for _, w := range c.scope.Windows {
		planned[w.Name] = translate.WindowObject(w)
	}
	return c.confirmList(ctx, planned, &v1alpha1.ReviewWindowList{}, client.MatchingFields{v1alpha1.FieldSpecScope: c.key.Name})
}

// confirmTransitions keeps finished work finished when it is created again. Its
// end may have been another operator's work, and not be in this one's cache yet.
func (c *cycle) confirmTransitions(ctx context.Context) error {
	again := slices.DeleteFunc(slices.Clone(c.plan.Admissions), func(tell admission.Tell) bool {
		return !c.mirror.WasDeleted(client.ObjectKey{Namespace: c.key.Namespace, Name: tell.Item.Name})
	})
	return each(ctx, urgentWriters, again, func(ctx context.Context, tell admission.Tell) error {
		planned := map[string]client.Object{}
		for _, t := range c.scope.Transitions[tell.Item.Name] {
			planned[t.Name] = translate.TransitionObject(t)
		}
		return c.confirmList(ctx, planned, &v1alpha1.ReviewTransitionList{}, client.MatchingFields{v1alpha1.FieldSpecItem: tell.Item.Name})
	})
}

// confirmSnapshots makes a capacity cut apply to every item created after it.
func (c *cycle) confirmSnapshots(ctx context.Context, window string) error {
	planned := map[string]client.Object{}
	for _, s := range c.scope.Snapshots {
		if s.Window == window {
			planned[s.Name] = translate.SnapshotObject(s)
		}
	}
	return c.confirmList(ctx, planned, &v1alpha1.CapacitySnapshotList{}, client.MatchingFields{v1alpha1.FieldSpecWindow: window})
}

func (c *cycle) confirmList(ctx context.Context, planned map[string]client.Object, list client.ObjectList, fields client.MatchingFields) error {
	if err := c.live.List(ctx, list, client.InNamespace(c.key.Namespace), fields); err != nil {
		return fmt.Errorf("confirming the plan: %w", err)
	}
	var stale error
	err := meta.EachListItemWithAlloc(list, func(item runtime.Object) error {
		obj := item.(client.Object)
		if was := planned[obj.GetName()]; was == nil || was.GetResourceVersion() != obj.GetResourceVersion() {
			c.mirror.Learn(c.key, obj)
			stale = errStale
		}
		delete(planned, obj.GetName())
		return nil
	})
	if err != nil {
		return err
	}
	for _, gone := range planned {
		c.mirror.Forget(c.key, gone)
		stale = errStale
	}
	return stale
}

func (c *cycle) confirmItems(ctx context.Context, names []string) error {
	planned := make(map[string]*v1alpha1.ReviewItem, len(c.scope.Items))
	for _, item := range c.scope.Items {
		planned[item.Name] = translate.ItemObject(item)
	}
	return each(ctx, urgentWriters, names, func(ctx context.Context, name string) error {
		was := planned[name]
		if was == nil {
			was = &v1alpha1.ReviewItem{ObjectMeta: metav1.ObjectMeta{Namespace: c.key.Namespace, Name: name}}
		}
		live := &v1alpha1.ReviewItem{}
		if err := c.reread(ctx, was, live); err != nil {
			return err
		}
		if live.ResourceVersion != was.ResourceVersion {
			return errStale
		}
		return nil
	})
}

// reread reads an object live into live, which stays empty if the object is
// gone, and brings the mirror up to date.
func (c *cycle) reread(ctx context.Context, was, live client.Object) error {
	switch err := c.live.Get(ctx, client.ObjectKeyFromObject(was), live); {
	case apierrors.IsNotFound(err):
		c.mirror.Forget(c.key, was)
	case err != nil:
		return fmt.Errorf("reading %s again: %w", was.GetName(), err)
	default:
		c.mirror.Learn(c.key, live)
	}
	return nil
}
