package admission

import (
	"cmp"
	"fmt"
	"time"
)

// A speaker words the holds of one plan. A held item is rewritten whenever its
// message changes, so a message has no figure that an admission or a release
// would change.
type speaker struct {
	scope       string
	window      *Window
	snapshot    *Snapshot
	lost        *Window
	predecessor *Window
	said        map[topic]string
}

// A topic is all that a hold message takes from its item.
type topic struct {
	reason   Reason
	cost     int64
	class    string
	everFits bool
}

func (s *speaker) holdMessage(e *entry, f *Facts, everFits bool) string {
	if f.Reason == Deferred {
		t := e.standing.deferral
		return fmt.Sprintf("Deferred by %s until %s. It keeps its place in line; a later Defer or an Override changes that.", t.Actor, stamp(t.Until))
	}
	key := topic{f.Reason, f.Cost, e.Class, everFits}
	message, ok := s.said[key]
	if !ok {
		message = cmp.Or(s.aboutWindow(f), s.aboutSnapshot(f.Reason), s.aboutItem(key, f))
		if owner := owner(s.window, s.snapshot); owner != "" {
			message += " Owner: " + owner + "."
		}
		s.said[key] = message
	}
	return message
}

func (s *speaker) aboutWindow(f *Facts) string {
	w := s.window
	switch f.Reason {
	case NoWindow:
		return fmt.Sprintf("Scope %s has no ReviewWindow. A window owner can create one.", s.scope)
	case LedgerLost:
		return lostMessage(s.lost)
	case WindowClosed:
		return closedMessage(w, f.At)
	case Paused:
		return fmt.Sprintf("Window %s is paused. A window owner can set its mode to Enforce.", w.Name)
	case UnresolvedPredecessor:
		return fmt.Sprintf("Window %s still has reservations. A window owner can carry over, defer or finish each of them.", s.predecessor.Name)
	}
	return ""
}

func (s *speaker) aboutSnapshot(reason Reason) string {
	w, snapshot := s.window, s.snapshot
	var problem string
	switch reason {
	case NoSnapshot:
		problem = fmt.Sprintf("Window %s has no CapacitySnapshot.", w.Name)
	case ScopeMismatch:
		problem = fmt.Sprintf("Snapshot %s names scope %s and window %s, but this is scope %s and window %s.",
			snapshot.Name, snapshot.Scope, snapshot.Window, w.Scope, w.Name)
	case InvalidSnapshotTime:
		when := "is in the future"
		if snapshot.CapturedAt < w.Start {
			when = "is before the start of window " + w.Name
		}
		problem = fmt.Sprintf("Snapshot %s was captured at %s, which %s.", snapshot.Name, stamp(snapshot.CapturedAt), when)
	case StaleSnapshot:
		problem = fmt.Sprintf("Snapshot %s was fresh until %s.", snapshot.Name, stamp(snapshot.CapturedAt+w.MaxSnapshotAge))
	case VersionConflict:
		problem = fmt.Sprintf("Snapshot %s pins ledger version %d, and window %s is at another.", snapshot.Name, snapshot.Pin.Version, w.Name)
	default:
		return ""
	}
	return problem + " A capacity owner can publish a new snapshot."
}

func (s *speaker) aboutItem(t topic, f *Facts) string {
	switch t.reason {
	case UnknownClass:
		return fmt.Sprintf("Class %s is not in the window's class table. The submitter can submit a new item under another class, or a window owner can add this one.", t.class)
	case ClassNotAllowed:
		return fmt.Sprintf("Class %s is not open to this submitter. The submitter can submit a new item under another class, or a window owner can list them.", t.class)
	case QueueFull:
		if f.Slots >= MaxReservations {
			return fmt.Sprintf("The ledger is at its maximum of %d reservations. Reviewers can finish admitted work.", MaxReservations)
		}
		return fmt.Sprintf("The queue is at its limit of %d. Reviewers can finish admitted work, or the queue owner can raise queueLimit.", f.QueueLimit)
	case BudgetExhausted:
		return s.aboutBudget(t, f)
	case CapacityReserved:
		if !t.everFits {
			return fmt.Sprintf("It needs %s, more than the other classes' reservedUnits can ever leave. A window owner can lower those, or a capacity owner can publish more.", units(t.cost))
		}
		return fmt.Sprintf("It needs %s, and the units left are set aside for another class. Reviewers can finish admitted work, or a window owner can lower reservedUnits.", units(t.cost))
	case SubmitterLimit:
		if t.cost > f.SubmitterLimit {
			return fmt.Sprintf("It needs %s, more than the submitter limit of %d. The submitter can split it, or a window owner can raise submitterLimit.", units(t.cost), f.SubmitterLimit)
		}
		return fmt.Sprintf("It needs %s, which would take its submitter past the limit of %d. It goes ahead when the submitter's admitted work is finished.", units(t.cost), f.SubmitterLimit)
	}
	return ""
}

func (s *speaker) aboutBudget(t topic, f *Facts) string {
	need := "It needs " + units(t.cost)
	switch {
	case t.cost > f.Capacity && t.cost == 1:
		return need + ", and the review budget is 0. A capacity owner can publish more."
	case t.cost > f.Capacity:
		return fmt.Sprintf("%s, but the whole review budget is %d, so it can never fit. A capacity owner can raise the capacity, or the submitter can split it into smaller items.", need, f.Capacity)
	case t.everFits:
		return need + ", and the review budget has no room or is saved for older work. Reviewers can finish admitted work, or a capacity owner can publish more."
	case s.window.Consume:
		return need + ", and this window's review budget is spent. It waits for the next window, unless a capacity owner publishes more."
	}
	return need + ", which the review budget lacks even once all live work is finished. Reviewers can end orphaned reservations, or a capacity owner can publish more."
}

func lostMessage(w *Window) string {
	return fmt.Sprintf("Window %s was restored without its status, so its ledger is lost. The platform team can restore the status, or run: kubectl review recover %s", w.Name, w.Scope)
}

func closedMessage(w *Window, now int64) string {
	switch {
	case now < w.Start:
		return fmt.Sprintf("Window %s opens at %s. A window owner can create an earlier one.", w.Name, stamp(w.Start))
	case now >= w.End:
		return fmt.Sprintf("Window %s ended at %s. A window owner can create the next one.", w.Name, stamp(w.End))
	}
	return fmt.Sprintf("Window %s is sealed, because a later window has taken over.", w.Name)
}

func admittedMessage(r *Record, override *Transition) string {
	message := fmt.Sprintf("Reserved %s in window %s", units(r.Cost), r.Window)
	switch {
	case r.Reason == ExistingReservation:
		return message + " already; nothing more was reserved."
	case r.Reason == Overridden && override != nil:
		message += ", on an Override by " + override.Actor
	case r.Reason == Reserved && r.WouldHold != "":
		message += ", which only observes"
	}
	if r.WouldHold != "" {
		return fmt.Sprintf("%s. It would have been held: %s.", message, r.WouldHold)
	}
	return message + "."
}

func endMessage(t *Transition) string {
	verb := "Cancelled"
	if t.Action == Complete {
		verb = "Completed"
	}
	return fmt.Sprintf("%s by %s (transition %s).", verb, t.Actor, t.Name)
}

func supersededMessage(by string) string {
	return fmt.Sprintf("Superseded by item %s, a newer revision of its subject.", by)
}

func requeuedMessage(scope string) string {
	return fmt.Sprintf("It is joining the line of scope %s, and is about to be decided there.", scope)
}

// ConflictMessage tells the submitter of an item whose name has a reservation
// that was made for another spec.
func ConflictMessage(r *Reservation) string {
	return fmt.Sprintf("The name %s has a reservation for a different spec (revision %s, cost %d). "+
		"Submit the same spec, or use another name. To submit a new revision under this name, first run: kubectl review cancel %s --justification TEXT",
		r.Item, r.Revision, r.Cost, r.Item)
}

// WrongRevisionMessage tells the actor of a transition that names another
// revision than its item has.
func WrongRevisionMessage(named Ref, actual string) string {
	return fmt.Sprintf("Item %s is revision %s, not %s. Nothing was changed; record a transition for the revision that was reviewed.",
		named.Item, actual, named.Revision)
}

func owner(w *Window, s *Snapshot) string {
	if w.Owner == "" && s != nil && s.Describes(w) {
		return s.Owner
	}
	return w.Owner
}

func units(n int64) string {
	if n == 1 {
		return "1 unit"
	}
	return fmt.Sprintf("%d units", n)
}

func stamp(t int64) string { return time.Unix(t, 0).UTC().Format(time.RFC3339) }
