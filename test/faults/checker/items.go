package checker

import (
	"reflect"
	"slices"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

func (c *Checker) observeItem(item *v1alpha1.ReviewItem, deleted bool) {
	was := c.items[item.Name]
	if deleted {
		delete(c.items, item.Name)
		return
	}
	c.items[item.Name] = item
	work := c.workOf(item)
	if was == nil {
		if work.creations++; work.creations == 1 {
			work.spec, work.created = item.Spec, c.revision
			if subject := (subjectID{item.Spec.Submitter, item.Spec.Subject}); subject.subject != "" {
				c.subjects[subject] = append(c.subjects[subject], work)
			}
		}
		return
	}
	c.checkOutbox(item.Name, was.Status.Delivery, item.Status.Delivery)
	if reflect.DeepEqual(decision(was), decision(item)) {
		return
	}
	c.checkEvents(was, item)
	if isFinal(was.Status.State) {
		c.fail(Final, item.Name, "was %s and was written again as %s", was.Status.State, item.Status.State)
	}
	switch state := item.Status.State; {
	case state == v1alpha1.StateAdmitted:
		c.checkAdmitted(was, item, work)
	case isFinal(state):
		c.checkEnd(item, work)
	default:
		c.checkHold(was, item, work)
	}
}

// decision returns an item's status without what a delivery changes.
func decision(item *v1alpha1.ReviewItem) v1alpha1.ReviewItemStatus {
	status := item.Status
	status.Delivery, status.Conditions = nil, nil
	return status
}

func (c *Checker) checkBacked(item *v1alpha1.ReviewItem) {
	if item.Status.State != v1alpha1.StateAdmitted {
		return
	}
	backing := c.reserved(item.Status.Scope, func(w *window, r v1alpha1.Reservation) bool {
		return w.idOf(r) == grantOf(item) || string(r.Replaces) == item.Name
	})
	if len(backing) == 0 {
		c.fail(Backed, item.Name, "says ADMITTED, and no ledger of %s holds it", item.Status.Scope)
	}
}

func (c *Checker) checkAdmitted(was, item *v1alpha1.ReviewItem, work *work) {
	c.checkBacked(item)
	if work.ended != "" {
		c.fail(Final, item.Name, "was %s, and says ADMITTED since it was created again", work.ended)
	}
	told, grant := item.Status.Record, c.grants[grantOf(item)]
	switch {
	case was.Status.State == v1alpha1.StateAdmitted && !reflect.DeepEqual(was.Status.Record, told):
		c.fail(Replays, item.Name, "was given another record while admitted")
	case grant == nil: // It is not backed either.
	case told.Decision == v1alpha1.DecisionAlreadyAdmitted && work.creations > 1 && told.Cost == grant.cost:
		c.Seen["existing reservations"]++
	case !reflect.DeepEqual(*told, grant.record):
		c.fail(Replays, item.Name, "was told %+v, and the ledger's history gives %+v", *told, grant.record)
	}
}

func (c *Checker) checkEnd(item *v1alpha1.ReviewItem, work *work) {
	state := item.Status.State
	if state == v1alpha1.StateSuperseded {
		if len(c.newer(work)) == 0 {
			c.fail(NotLost, item.Name, "was superseded, and there is no newer revision")
		}
		return
	}
	action := v1alpha1.ActionCancel
	if state == v1alpha1.StateCompleted {
		action = v1alpha1.ActionComplete
	}
	// A creation time is taken before the write, so the first stored may not be the first created.
	first, own := work.first(v1alpha1.ActionComplete, v1alpha1.ActionCancel), work.first(action)
	if own == nil || own != first && !own.CreationTimestamp.Before(&first.CreationTimestamp) {
		c.fail(NotLost, item.Name, "says %s, and its first end is no %s", state, action)
	}
	work.ended = state
}

func (c *Checker) checkHold(was, item *v1alpha1.ReviewItem, work *work) {
	if was.Status.State == v1alpha1.StateAdmitted && slices.EqualFunc(was.Status.Transitions, item.Status.Transitions,
		func(a, b v1alpha1.AppliedTransition) bool { return a.Name == b.Name }) {
		c.fail(NotLost, item.Name, "went from ADMITTED to %s without a transition", item.Status.State)
	}
	for _, applied := range item.Status.Transitions {
		if work.transition(applied.Name) < 0 {
			c.fail(NotLost, item.Name, "goes by transition %s, which is not its own", applied.Name)
		}
	}
	if r := item.Status.Record; r != nil && r.Decision == v1alpha1.DecisionHold {
		c.Seen["holds"]++
		if err := replay(r); err != nil {
			c.fail(Replays, item.Name, "%v", err)
		}
	}
}

func (w *work) transition(name string) int {
	return slices.IndexFunc(w.transitions, func(t *v1alpha1.ReviewTransition) bool { return t.Name == name })
}

func settled(t *v1alpha1.ReviewTransition) bool {
	return t.Status.State == v1alpha1.TransitionApplied || t.Status.State == v1alpha1.TransitionIgnored
}

func (c *Checker) observeTransition(t *v1alpha1.ReviewTransition) {
	work := c.work(string(t.Spec.Item), string(t.Spec.Revision))
	i := work.transition(t.Name)
	if i < 0 {
		work.transitions = append(work.transitions, t)
		return
	}
	was := work.transitions[i]
	work.transitions[i] = t
	c.checkOutbox(string(t.Spec.Item), was.Status.Delivery, t.Status.Delivery)
	if settled(was) && was.Status.State != t.Status.State {
		c.fail(Final, string(t.Spec.Item), "has transition %s, which went from %s to %s", t.Name, was.Status.State, t.Status.State)
	}
}
