package cluster

import (
	"context"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const reconnectAfter = time.Second

// A Condition judges the selected objects, which come in no order.
type Condition func([]client.Object) (done bool, err error)

// Until calls done at once and after every change, until it says so or ctx ends.
// Once the first read has worked, it outlasts a restart of the API server.
func (c *Client) Until(ctx context.Context, kind client.ObjectList, namespace string, selector fields.Selector, done Condition) error {
	for first := true; ; first = false {
		objects, version, err := c.Select(ctx, kind, namespace, selector)
		if err != nil && first {
			return err
		}
		var events watch.Interface
		if err == nil {
			if finished, err := done(objects); finished || err != nil {
				return err
			}
			events, err = c.Watch(ctx, kind, &client.ListOptions{Namespace: namespace, FieldSelector: selector, Raw: &metav1.ListOptions{ResourceVersion: version}})
		}
		if apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || notInstalled(err) {
			return err
		}
		if err == nil {
			if finished, err := follow(events, objects, done); finished || err != nil {
				return err
			}
		}
		if err := Sleep(ctx, reconnectAfter); err != nil {
			return err
		}
	}
}

// follow returns false and no error if the watch ends first.
func follow(events watch.Interface, objects []client.Object, done Condition) (bool, error) {
	defer events.Stop()
	current := map[types.UID]client.Object{}
	for _, obj := range objects {
		current[obj.GetUID()] = obj
	}
	for event := range events.ResultChan() {
		obj, ok := event.Object.(client.Object)
		if !ok {
			break
		}
		if current[obj.GetUID()] = obj; event.Type == watch.Deleted {
			delete(current, obj.GetUID())
		}
		if finished, err := done(slices.Collect(maps.Values(current))); finished || err != nil {
			return finished, err
		}
	}
	return false, nil
}

// Sleep waits for d, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
