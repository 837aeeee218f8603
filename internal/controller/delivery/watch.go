package delivery

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// The cache's indexes.
const (
	// byScope finds windows, and the items and transitions that their receiver bears on.
	byScope = "delivery.scope"
	// byDeliveringScope finds the windows that have a receiver.
	byDeliveringScope = "delivery.deliveringScope"
	// byOrphan finds the transitions that have an event pending, by their item.
	byOrphan = "delivery.orphan"
)

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	return errors.Join(
		indexer.IndexField(ctx, &v1alpha1.ReviewWindow{}, byScope, scopesOf),
		indexer.IndexField(ctx, &v1alpha1.ReviewItem{}, byScope, scopesOf),
		indexer.IndexField(ctx, &v1alpha1.ReviewTransition{}, byScope, scopesOf),
		indexer.IndexField(ctx, &v1alpha1.ReviewWindow{}, byDeliveringScope, func(obj client.Object) []string {
			if obj.(*v1alpha1.ReviewWindow).Spec.Delivery == nil {
				return nil
			}
			return scopesOf(obj)
		}),
		indexer.IndexField(ctx, &v1alpha1.ReviewTransition{}, byOrphan, func(obj client.Object) []string {
			if len(pending(obj)) == 0 {
				return nil
			}
			return []string{nameOf(obj).Name}
		}),
	)
}

func scopesOf(obj client.Object) (scopes []string) {
	switch obj := obj.(type) {
	case *v1alpha1.ReviewWindow:
		return []string{string(obj.Spec.Scope)}
	case *v1alpha1.ReviewItem:
		if obj.Status.State == v1alpha1.StateAdmitted {
			scopes = append(scopes, string(obj.Status.Scope))
		}
	}
	for _, event := range pending(obj) {
		scopes = append(scopes, string(event.Scope))
	}
	return scopes
}

func (r *reconciler) watch(b *builder.Builder) *builder.Builder {
	// It is called with both versions of an update, so the last acknowledgement counts.
	concerned := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []reconcile.Request {
		if len(scopesOf(obj)) == 0 {
			return nil
		}
		return []reconcile.Request{{NamespacedName: nameOf(obj)}}
	})
	// A window that takes over is opened or unsealed, so time alone needs no alarm.
	receiverMayChange := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		was, is := e.ObjectOld.(*v1alpha1.ReviewWindow), e.ObjectNew.(*v1alpha1.ReviewWindow)
		return was.Generation != is.Generation || was.UID != is.UID ||
			was.Status.OpenedAt != is.Status.OpenedAt || !equality.Semantic.DeepEqual(was.Status.Sealed, is.Status.Sealed)
	}}
	return b.Watches(&v1alpha1.ReviewItem{}, concerned).Watches(&v1alpha1.ReviewTransition{}, concerned).
		Watches(&v1alpha1.ReviewWindow{}, handler.EnqueueRequestsFromMapFunc(r.namesInScope), builder.WithPredicates(receiverMayChange))
}

func (r *reconciler) namesInScope(ctx context.Context, window client.Object) (requests []reconcile.Request) {
	scope := types.NamespacedName{Namespace: window.GetNamespace(), Name: scopesOf(window)[0]}
	var delivering v1alpha1.ReviewWindowList
	var items v1alpha1.ReviewItemList
	var transitions v1alpha1.ReviewTransitionList
	err := r.lookUp(ctx, &delivering, byDeliveringScope, scope)
	if len(delivering.Items) > 0 || window.(*v1alpha1.ReviewWindow).Spec.Delivery != nil {
		err = errors.Join(r.lookUp(ctx, &items, byScope, scope), r.lookUp(ctx, &transitions, byScope, scope))
	}
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Could not read the cache", "scope", scope)
	}
	for i := range items.Items {
		requests = append(requests, reconcile.Request{NamespacedName: nameOf(&items.Items[i])})
	}
	for i := range transitions.Items {
		requests = append(requests, reconcile.Request{NamespacedName: nameOf(&transitions.Items[i])})
	}
	return requests
}

// lookUp lends the cache's own objects, which must not be changed.
func (r *reconciler) lookUp(ctx context.Context, list client.ObjectList, index string, key types.NamespacedName) error {
	return r.cache.List(ctx, list, client.InNamespace(key.Namespace), client.MatchingFields{index: key.Name}, client.UnsafeDisableDeepCopy)
}
