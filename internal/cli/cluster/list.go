package cluster

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

const pageSize = 1000

// Named selects one object.
func Named(name string) fields.Selector { return fields.OneTermEqualSelector("metadata.name", name) }

// Select lists what is stored now, and returns the resourceVersion to watch from. kind
// is an empty list, and stays so.
func (c *Client) Select(ctx context.Context, kind client.ObjectList, namespace string, selector fields.Selector) (objects []client.Object, version string, err error) {
	return c.pages(ctx, kind, client.ListOptions{Namespace: namespace, FieldSelector: selector})
}

func (c *Client) pages(ctx context.Context, kind client.ObjectList, options client.ListOptions) (objects []client.Object, version string, err error) {
	for options.Limit = pageSize; ; options.Raw = nil {
		page := kind.DeepCopyObject().(client.ObjectList)
		if err := c.List(ctx, page, &options); err != nil {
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
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return objects, page.GetResourceVersion(), nil
		}
	}
}
