package delivery

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/kube"
)

// A holder is an object with an outbox: an item, or a transition that ended an orphan.
type holder = client.Object

// parts returns a holder's whole status, and the parts of it that delivery writes.
func parts(h holder) (status any, box **v1alpha1.Outbox, evaluation *v1alpha1.Evaluation) {
	if item, ok := h.(*v1alpha1.ReviewItem); ok {
		return &item.Status, &item.Status.Delivery, &item.Status.Evaluation
	}
	t := h.(*v1alpha1.ReviewTransition)
	return &t.Status, &t.Status.Delivery, &t.Status.Evaluation
}

func pending(h holder) []v1alpha1.Event {
	_, box, _ := parts(h)
	return (*box).Undelivered()
}

// nameOf returns the name of the item that a holder is, or is about.
func nameOf(h holder) types.NamespacedName {
	if t, ok := h.(*v1alpha1.ReviewTransition); ok {
		return types.NamespacedName{Namespace: t.Namespace, Name: string(t.Spec.Item)}
	}
	return client.ObjectKeyFromObject(h)
}

// edit writes the status that change gives a copy of h, unless change returns
// false. After a conflict it starts again from a live read, since the scope
// reconciler may have added an event. It returns the holder as last seen.
func (r *reconciler) edit(ctx context.Context, h holder, change func(holder) bool) (holder, error) {
	for {
		edited := h.DeepCopyObject().(holder)
		if !change(edited) {
			return h, nil
		}
		status, _, _ := parts(edited)
		switch err := kube.ReplaceStatus(ctx, r.writer, edited, status); {
		case err == nil:
			return edited, nil
		case !apierrors.IsConflict(err):
			return h, client.IgnoreNotFound(err)
		}
		live := kube.Blank(h)
		if err := r.live.Get(ctx, client.ObjectKeyFromObject(h), live); err != nil || live.GetUID() != h.GetUID() {
			return h, client.IgnoreNotFound(err)
		}
		h = live
	}
}

// holders returns the outboxes under an item's name in the order of their
// events: the transitions that ended a deleted namesake, and then the item.
func (r *reconciler) holders(ctx context.Context, name types.NamespacedName) ([]holder, error) {
	item := &v1alpha1.ReviewItem{}
	itemErr := r.cache.Get(ctx, name, item, client.UnsafeDisableDeepCopy)
	if client.IgnoreNotFound(itemErr) != nil {
		return nil, itemErr
	}
	var list v1alpha1.ReviewTransitionList
	if err := r.lookUp(ctx, &list, byOrphan, name); err != nil {
		return nil, err
	}
	// Caches lag kind by kind, and an admission must not overtake the withdrawal
	// that a Defer or Reassign owes for the namesake.
	if len(item.Status.Transitions) > 0 && slices.ContainsFunc(pending(item), isAdmission) {
		list = v1alpha1.ReviewTransitionList{}
		if err := r.live.List(ctx, &list, client.InNamespace(name.Namespace), client.MatchingFields{v1alpha1.FieldSpecItem: name.Name}); err != nil {
			return nil, err
		}
	}

	var holders []holder
	for i := range list.Items {
		if t := &list.Items[i]; len(pending(t)) > 0 {
			holders = append(holders, t)
		}
	}
	slices.SortFunc(holders, func(a, b holder) int {
		return cmp.Or(cmp.Compare(pending(a)[0].Time, pending(b)[0].Time), cmp.Compare(a.GetName(), b.GetName()))
	})
	if !apierrors.IsNotFound(itemErr) {
		holders = append(holders, item)
	}
	return holders, nil
}

func isAdmission(e v1alpha1.Event) bool { return e.Type == v1alpha1.EventAdmitted }
