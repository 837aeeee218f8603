package checker

import (
	"slices"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

func (w *window) contains(at int64) bool {
	return seconds(w.Spec.Start) <= at && at < seconds(w.Spec.End)
}

func (w *window) takesAdditions() bool {
	return w.Status.Sealed == nil && w.Status.OpenedAt != "" && w.Annotations[v1alpha1.AnnotationLedger] == w.Name
}

// currentAt returns, of a scope's windows that count, the last to start of those that
// contain a time, or else the next to start, or else the last to end, or else nil.
func (c *Checker) currentAt(scope v1alpha1.Scope, at int64, counts func(*window) bool) (best *window) {
	rank := func(w *window) []int64 {
		switch start := seconds(w.Spec.Start); {
		case w.contains(at):
			return []int64{0, at - start, w.created}
		case at < start:
			return []int64{1, start - at, w.created}
		}
		return []int64{2, at - seconds(w.Spec.End), w.created}
	}
	for _, w := range c.windows {
		if w.Spec.Scope == scope && counts(w) && (best == nil || slices.Compare(rank(w), rank(best)) < 0) {
			best = w
		}
	}
	return best
}

// unsealed returns the other windows that an operator with another clock could
// add to: those that are open, and those that came before w and could be opened.
func (c *Checker) unsealed(w *window) (names []string) {
	for _, o := range c.windows {
		before := o.created < w.created && seconds(o.Spec.Start) < seconds(w.Spec.Start)
		if o != w && o.Spec.Scope == w.Spec.Scope && o.Status.Sealed == nil && (o.Status.OpenedAt != "" || before) {
			names = append(names, o.Name)
		}
	}
	return names
}

func (c *Checker) checkOneLedger(w write) {
	if !w.was.takesAdditions() {
		c.fail(OneLedger, w.added[0].Item, "was added to %s, which is sealed or not opened and marked", w.was.Name)
	}
	if others := c.unsealed(w.now); len(others) > 0 {
		c.fail(OneLedger, w.added[0].Item, "was added to %s while %v was not sealed", w.now.Name, others)
	}
}

// checkCarry checks a reservation that is not new, and so passes no limit. It must
// have been promised at some moment since the version that was written over.
func (c *Checker) checkCarry(w write, r v1alpha1.Reservation) {
	id := w.now.idOf(r)
	g, item := c.grants[id], c.itemOf(r)
	sources := c.reserved(w.now.Spec.Scope, func(o *window, x v1alpha1.Reservation) bool { return o != w.now && o.idOf(x) == id })
	admitted := item != nil && item.Status.State == v1alpha1.StateAdmitted && grantOf(item) == id
	switch {
	case len(sources) == 0 && admitted:
		c.Seen["put back"]++
	case len(sources) > 0 || g.removed > w.was.revision:
		c.Seen["carries"]++
		if w.now.Spec.Rollover == v1alpha1.RolloverManual && !c.askedToCarry(w, c.work(r.Item, r.Revision)) {
			c.fail(WithinLimits, r.Item, "was carried into %s, and no CarryOver asks for that", w.now.Name)
		}
	case g.said > w.was.revision:
		c.Seen["put back"]++
	default:
		c.fail(WithinLimits, r.Item, "came back to %s without a decision, after it was given up", w.now.Name)
	}
}

// askedToCarry reports whether a CarryOver was created while the written window was current.
func (c *Checker) askedToCarry(w write, work *work) bool {
	return slices.ContainsFunc(work.transitions, func(t *transition) bool {
		// A window that was stored after both is one that the operator could not know.
		known := func(o *window) bool {
			return !o.CreationTimestamp.After(t.CreationTimestamp.Time) && o.created <= max(t.created, w.was.revision)
		}
		if t.Spec.Action != v1alpha1.ActionCarryOver || c.currentAt(w.now.Spec.Scope, t.CreationTimestamp.Unix(), known) != w.now {
			return false
		}
		c.Seen["carries on request"]++
		return true
	})
}
