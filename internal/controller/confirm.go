package controller

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/admission"
	"github.com/reviewbudget/reviewbudget/internal/inventory"
	"github.com/reviewbudget/reviewbudget/internal/mirror"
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
	if confirm.SnapshotsOf != "" {
		return c.confirmSnapshots(ctx, confirm.SnapshotsOf)
	}
	return nil
}

// confirmWindows also finds a window of the scope that the mirror does not have.
func (c *cycle) confirmWindows(ctx context.Context) error {
	live, err := c.shared.windows.since(c.since, c.scopes.tick, func() (census, error) { return c.takeCensus(ctx, "ReviewWindow") })
	if err != nil {
		return err
	}
	var changed []client.Object
	for _, w := range c.scope.Windows {
		if obj := translate.WindowObject(w); live[w.Name].version != obj.ResourceVersion {
			changed = append(changed, obj)
		}
	}
	changed = append(changed, c.unknown(live, &v1alpha1.ReviewWindow{})...)
	if err := c.rereadAll(ctx, changed); err != nil {
		return err
	}
	var windows []*admission.Window
	c.mirror.Read(c.key.Namespace, func(n *inventory.Inventory) { windows = n.Windows(c.key.Name) })
	if !slices.EqualFunc(windows, c.scope.Windows, func(now, planned *admission.Window) bool {
		return translate.WindowObject(now).ResourceVersion == live[planned.Name].version &&
			translate.WindowObject(planned).ResourceVersion == live[planned.Name].version
	}) {
		return errStale
	}
	return nil
}

// dispel keeps finished work finished when it is created again. Its end may have
// been another operator's work, and not be in this one's cache yet.
func (c *cycle) dispel(ctx context.Context, doubt mirror.Doubt) error {
	if doubt.Item != "" {
		return c.mirror.Dispel(doubt, func() error {
			return c.retryIfStale(c.confirmList(ctx, nil, &v1alpha1.ReviewTransitionList{}, client.MatchingFields{v1alpha1.FieldSpecItem: doubt.Item}))
		})
	}
	// The namespace's scopes take turns, so that one census serves them all.
	c.shared.dispelling.Lock()
	defer c.shared.dispelling.Unlock()
	return c.mirror.Dispel(doubt, func() error {
		live, err := c.takeCensus(ctx, "ReviewTransition")
		if err != nil {
			return err
		}
		return c.rereadAll(ctx, c.unknown(live, &v1alpha1.ReviewTransition{}))
	})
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
	c.scopes.touch(c.state)
	return nil
}

func (c *cycle) rereadAll(ctx context.Context, objects []client.Object) error {
	return each(ctx, urgentWriters, objects, func(ctx context.Context, was client.Object) error {
		return c.reread(ctx, was, reflect.New(reflect.TypeOf(was).Elem()).Interface().(client.Object))
	})
}
