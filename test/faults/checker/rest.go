package checker

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// Unrest returns what the operator still owes at a time: nothing, once it has
// converged. It expects every scope in use to have a window that is open then.
func (c *Checker) Unrest(now time.Time) []Violation {
	r := &rest{Checker: c, now: now, current: map[v1alpha1.Scope]*window{}, held: map[v1alpha1.Scope]v1alpha1.Count{}, live: map[line]string{}}
	for _, w := range c.windows {
		best := r.current[w.Spec.Scope]
		if seconds(w.Spec.Start) <= now.Unix() && now.Unix() < seconds(w.Spec.End) && (best == nil || seconds(w.Spec.Start) > seconds(best.Spec.Start)) {
			r.current[w.Spec.Scope] = w
		}
	}
	for _, item := range c.items {
		r.checkItem(item)
	}
	for _, w := range c.windows {
		r.checkWindow(w)
	}
	for id, work := range c.works {
		r.checkTransitions(id, work)
	}
	r.checkDelivery()
	return r.owed
}

type rest struct {
	*Checker
	now     time.Time
	current map[v1alpha1.Scope]*window
	held    map[v1alpha1.Scope]v1alpha1.Count
	live    map[line]string
	owed    []Violation
}

// A line may have one item: a subject has one admitted and one held revision at most.
type line struct {
	scope v1alpha1.Scope
	state v1alpha1.ItemState
	subjectID
}

func (r *rest) owe(about, format string, args ...any) {
	r.owed = append(r.owed, Violation{Converges, r.revision, about, fmt.Sprintf(format, args...)})
}

func (r *rest) checkWindow(w *window) {
	current := r.current[w.Spec.Scope]
	if w.Status.ObservedGeneration != w.Generation {
		r.owe(w.Name, "has not been evaluated")
	}
	if w == current && w.Status.Held != r.held[w.Spec.Scope] {
		r.owe(w.Name, "says that %d are held, and %d are", w.Status.Held, r.held[w.Spec.Scope])
	}
	for _, reservation := range w.Status.Reservations {
		item := r.itemOf(reservation)
		switch {
		case w != current && current != nil && current.Spec.Rollover != v1alpha1.RolloverManual:
			r.owe(reservation.Item, "has not been carried out of %s", w.Name)
		case reservation.Orphan != (item == nil):
			r.owe(reservation.Item, "is wrongly shown with orphan: %t", reservation.Orphan)
		case item == nil:
			if r.work(reservation.Item, reservation.Revision).first(v1alpha1.ActionComplete, v1alpha1.ActionCancel) != nil {
				r.owe(reservation.Item, "has ended and is still an orphan in %s", w.Name)
			}
		case item.Status.State != v1alpha1.StateAdmitted || grantOf(item) != w.idOf(reservation):
			r.owe(item.Name, "is reserved in %s and says %s", w.Name, item.Status.State)
		}
	}
}

func (r *rest) checkItem(item *v1alpha1.ReviewItem) {
	work, status := r.workOf(item), &item.Status
	if isFinal(status.State) {
		return
	}
	if status.State == "" || work.first(v1alpha1.ActionComplete, v1alpha1.ActionCancel) != nil {
		r.owe(item.Name, "is still %s", cmp.Or(status.State, "undecided"))
		return
	}
	if id := (line{status.Scope, status.State, subjectID{item.Spec.Submitter, item.Spec.Subject}}); id.subject != "" {
		if other := r.live[id]; other != "" {
			r.owe(item.Name, "and its revision %s are both %s", other, status.State)
		}
		r.live[id] = item.Name
	}
	scope, deferred, overridden := r.standing(work, r.origin(work, status.Scope))
	if scope != status.Scope {
		r.owe(item.Name, "is in %s and belongs in %s", status.Scope, scope)
	}
	switch status.State {
	case v1alpha1.StateAdmitted:
		if n := len(r.reserved(scope, func(w *window, x v1alpha1.Reservation) bool { return w.idOf(x) == grantOf(item) })); n != 1 || deferred {
			r.owe(item.Name, "says ADMITTED with %d reservations and deferred: %t", n, deferred)
		}
	case v1alpha1.StateConflict:
		if !r.hasRival(item) {
			r.owe(item.Name, "says CONFLICT, and there is no other reservation under its name")
		}
	default:
		r.held[status.Scope]++
		if w := r.current[status.Scope]; w == nil {
			r.owe(item.Name, "is in %s, which has no open window", status.Scope)
		} else if err := r.checkHold(item, w, deferred, overridden); err != nil {
			r.owe(item.Name, "%v", err)
		}
	}
}

func (r *rest) hasRival(item *v1alpha1.ReviewItem) bool {
	for _, w := range r.windows {
		if slices.ContainsFunc(w.Status.Reservations, func(x v1alpha1.Reservation) bool { return x.Item == item.Name && r.itemOf(x) == nil }) {
			return true
		}
	}
	return false
}

// origin returns the scope that work was submitted to, or else the one that it is
// in if it can have followed an older revision there.
func (r *rest) origin(w *work, in v1alpha1.Scope) v1alpha1.Scope {
	family := r.subjects[subjectID{w.spec.Submitter, w.spec.Subject}]
	for _, older := range family[:max(slices.Index(family, w), 0)] {
		if slices.ContainsFunc(older.transitions, func(t *v1alpha1.ReviewTransition) bool { return t.Spec.ToScope == in }) {
			return in
		}
	}
	return w.spec.Scope
}

// standing folds the transitions of unfinished work: the last Reassign gives the
// scope, and the last Defer or Override since then rules.
func (r *rest) standing(w *work, origin v1alpha1.Scope) (scope v1alpha1.Scope, deferred, overridden bool) {
	scope = origin
	for _, t := range slices.SortedStableFunc(slices.Values(w.transitions), func(a, b *v1alpha1.ReviewTransition) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	}) {
		switch action := t.Spec.Action; {
		case action == v1alpha1.ActionReassign && t.Spec.ToScope != scope:
			scope, deferred, overridden = t.Spec.ToScope, false, false
		case action == v1alpha1.ActionDefer:
			deferred, overridden = r.now.Unix() < seconds(t.Spec.Until), false
		case action == v1alpha1.ActionOverride:
			deferred, overridden = false, true
		}
	}
	return scope, deferred, overridden
}

// checkHold decides a held item again from the present state.
func (r *rest) checkHold(item *v1alpha1.ReviewItem, w *window, deferred, overridden bool) error {
	reason, work := item.Status.Reason, r.workOf(item)
	ledger, replacedCost := slices.Clone(w.Status.Reservations), v1alpha1.Cost(0)
	if i := slices.IndexFunc(ledger, func(x v1alpha1.Reservation) bool { return slices.Contains(r.newer(r.work(x.Item, x.Revision)), work) }); i >= 0 {
		replacedCost, ledger = ledger[i].Cost, slices.Concat(ledger[:i], ledger[i+1:])
	}
	facts := r.figures(w, ledger, &item.Spec)
	facts.Basis = basisOf(w.ReviewWindow, r.snapshots.latest(v1alpha1.Name(w.Name)), v1alpha1.NewTime(r.now))
	facts.Decision, facts.LedgerVersion, facts.ReplacedCost = v1alpha1.DecisionHold, w.Status.LedgerVersion, replacedCost

	applies, known := map[v1alpha1.Reason]bool{
		"LEDGER_LOST":             false,
		"WINDOW_CLOSED":           false,
		"SCOPE_MISMATCH":          facts.Snapshot == "",
		"UNRESOLVED_PREDECESSOR":  len(r.predecessors(w)) > 0,
		"UNKNOWN_CLASS":           classHold(w, &item.Spec) == reason,
		"CLASS_NOT_ALLOWED":       classHold(w, &item.Spec) == reason,
		"DEFERRED":                deferred,
		"REVIEW_BUDGET_EXHAUSTED": free(&facts) < 0 || w.Status.SavedFor != "",
	}[reason]
	observed := w.Spec.Mode == v1alpha1.ModeObserve
	if known && !applies || facts.Slots < maxReservations && (overridden || observed && reason != "DEFERRED") {
		return fmt.Errorf("is held for %s, which does not apply", reason)
	}
	return firstHoldIs(&facts, reason, observed || costsNoMore(&facts))
}

func (r *rest) checkTransitions(id workID, w *work) {
	item := r.itemOf(v1alpha1.Reservation{Item: id.item, Revision: id.revision})
	for _, t := range w.transitions {
		mayWait := item == nil || item.Status.State == v1alpha1.StateConflict
		if t.Status.State == "" || !settled(t) && !mayWait || len(t.Status.Delivery.Undelivered()) > 0 {
			r.owe(id.item, "has transition %s, which is %s or undelivered", t.Name, cmp.Or(t.Status.State, "unanswered"))
		}
	}
}
