package checker

import (
	"slices"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// Accepted notes that the receiver has accepted an event. Call it before the
// operator gets the receiver's answer.
func (c *Checker) Accepted(id string) {
	if c.accepted[id] {
		c.Seen["events delivered again"]++
		return
	}
	c.accepted[id] = true
	c.Seen["events delivered"]++
}

// checkOutbox checks one write to the outbox of an item, or of a transition about it.
func (c *Checker) checkOutbox(item string, was, now *v1alpha1.Outbox) {
	pending := now.Undelivered()
	for _, event := range was.Undelivered() {
		if !c.accepted[event.ID] && !slices.ContainsFunc(pending, func(e v1alpha1.Event) bool { return e.ID == event.ID }) {
			c.fail(Delivered, item, "lost its %s event before the receiver had accepted it", event.Type)
		}
	}
	for i, event := range pending {
		c.posted[event.ID] = true
		if i > 0 && c.accepted[event.ID] && !c.accepted[pending[i-1].ID] && c.items[item] != nil && c.workOf(c.items[item]).creations == 1 {
			c.fail(Delivered, item, "had its %s event delivered before its %s event", event.Type, pending[i-1].Type)
		}
	}
}

// checkEvents checks that the write that admits an item, or ends its admission,
// also puts the event into its outbox. A scope is taken to have one receiver throughout.
func (c *Checker) checkEvents(was, item *v1alpha1.ReviewItem) {
	admits, admitted := item.Status.State == v1alpha1.StateAdmitted, was
	if admits == (was.Status.State == v1alpha1.StateAdmitted) {
		return
	}
	want := v1alpha1.EventWithdrawn
	if admits {
		admitted, want = item, v1alpha1.EventAdmitted
	} else if item.Status.State == v1alpha1.StateCompleted {
		want = v1alpha1.EventCompleted
	}
	if id := grantOf(admitted); c.delivering[admitted.Status.Scope] && !slices.ContainsFunc(item.Status.Delivery.Undelivered(), func(e v1alpha1.Event) bool {
		return e.Type == want && e.Record.Window == id.window && e.Record.LedgerVersion == id.version
	}) {
		c.fail(Delivered, item.Name, "became %s without an event %s", item.Status.State, want)
	}
}

func (r *rest) checkDelivery() {
	for id := range r.accepted {
		if !r.posted[id] {
			r.owe(id, "was delivered, and was in no outbox")
		}
	}
	for _, item := range r.items {
		if len(item.Status.Delivery.Undelivered()) > 0 {
			r.owe(item.Name, "has undelivered events")
		}
	}
}
