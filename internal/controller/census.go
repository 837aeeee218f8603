package controller

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/inventory"
)

// A census is a live list of one kind in one namespace, by name.
type census map[string]identity

type identity struct {
	uid     types.UID
	version string
}

func (c *cycle) takeCensus(ctx context.Context, kind string) (census, error) {
	pages := pager.New(func(ctx context.Context, page metav1.ListOptions) (runtime.Object, error) {
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind + "List"))
		return list, c.live.List(ctx, list, client.InNamespace(c.key.Namespace), client.Limit(page.Limit), client.Continue(page.Continue))
	})
	live := census{}
	err := pages.EachListItem(ctx, metav1.ListOptions{}, func(listed runtime.Object) error {
		obj := listed.(*metav1.PartialObjectMetadata)
		live[obj.Name] = identity{obj.UID, obj.ResourceVersion}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing each %s: %w", kind, err)
	}
	return live, nil
}

// unknown returns the objects of a census that the mirror lacks, with only their
// names. blank is an empty object of its kind.
func (c *cycle) unknown(live census, blank client.Object) (unknown []client.Object) {
	blank.SetNamespace(c.key.Namespace)
	c.mirror.Read(c.key.Namespace, func(n *inventory.Inventory) {
		for name, id := range live {
			blank.SetName(name)
			if known := n.Get(blank); known == nil || known.GetUID() != id.uid {
				unknown = append(unknown, blank.DeepCopyObject().(client.Object))
			}
		}
	})
	return unknown
}
