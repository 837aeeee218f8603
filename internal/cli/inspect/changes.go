package inspect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/admission"
	"github.com/reviewbudget/reviewbudget/internal/cli/cluster"
	"github.com/reviewbudget/reviewbudget/internal/translate"
)

// A change is one line of the log.
type change struct {
	At    v1alpha1.Time `json:"at"`
	Units int64         `json:"units"`
	// Used is the scope's units in use afterwards.
	Used int64  `json:"used"`
	Item string `json:"item,omitempty"`
	Why  string `json:"why"`
}

// A stay is one reservation, from its admission to its end, if it has had one.
type stay struct {
	item   string
	record *admission.Record
	note   string
	end    *admission.Transition
	// keptBy is the window that counts its units as consumed, if one does.
	keptBy *admission.Window
}

// changesOf reads a scope's log from its records. Each admission's record says
// how many units were in use before it. That places the releases of the same
// second, and shows where history is missing.
func changesOf(objects cluster.Objects, namespace, name string, now int64) []change {
	scope := objects.WholeScope(namespace, name)
	l := &logbook{changes: []change{}}
	for _, w := range scope.Windows {
		if w.Ledger.OpenedAt != 0 {
			l.windows = append(l.windows, w)
		}
	}
	for _, s := range staysOf(scope, objects, namespace) {
		l.admit(s)
	}
	l.releaseUntil(now+1, 0)

	var used int64
	for _, w := range scope.Windows {
		if used += w.Ledger.Used(); w != admission.CurrentWindow(scope.Windows, now) {
			used -= w.Ledger.Consumed
		}
	}
	l.reconcile(now, used)
	return l.changes
}

type logbook struct {
	changes []change
	used    int64
	// ending are the admitted stays whose end is still to be written, the earliest first.
	ending []*stay
	// windows are those that are still to open, and consumed what the open one counts.
	windows  []*admission.Window
	open     *admission.Window
	consumed int64
}

func (l *logbook) add(at, units int64, item, why string) {
	l.used += units
	l.changes = append(l.changes, change{translate.Time(at), units, l.used, item, why})
}

func (l *logbook) reconcile(at, used int64) {
	if used != l.used {
		l.add(at, used-l.used, "", "work whose records are gone")
	}
}

func (l *logbook) admit(s *stay) {
	r := s.record
	before, anchored := r.Used+r.ReplacedCost, r.Reason != admission.ExistingReservation
	if !anchored {
		before = l.used
	}
	l.releaseUntil(r.At, before)
	// Under a manual rollover a record leaves out what an earlier window still holds.
	if anchored && (before > l.used || r.WouldHold == "") {
		l.reconcile(r.At, before)
	}
	l.add(r.At, r.Cost-r.ReplacedCost, s.item, phrases("admitted", s.note, unless(r.WouldHold == "", "despite "+string(r.WouldHold))))
	if s.end != nil {
		i, _ := slices.BinarySearchFunc(l.ending, s, func(a, b *stay) int { return a.end.Order.Compare(b.end.Order) })
		l.ending = slices.Insert(l.ending, i, s)
	}
}

// releaseUntil writes the ends before a time, and those at it until used is down to floor.
func (l *logbook) releaseUntil(at, floor int64) {
	for len(l.ending) > 0 {
		s := l.ending[0]
		ended := s.end.Order.Created
		l.openUntil(min(ended, at))
		if ended > at || ended == at && l.used <= floor && s.keptBy == nil {
			break
		}
		l.ending = l.ending[1:]
		verb := map[admission.Action]string{
			admission.Complete: "completed", admission.Cancel: "cancelled", admission.Defer: "deferred", admission.Reassign: "reassigned to " + s.end.ToScope,
		}[s.end.Action]
		if s.keptBy != nil && s.keptBy == l.open {
			l.consumed += s.record.Cost
			l.add(ended, 0, s.item, fmt.Sprintf("%s by %s, %d consumed", verb, s.end.Actor, s.record.Cost))
		} else {
			l.add(ended, -s.record.Cost, s.item, verb+" by "+s.end.Actor)
		}
	}
	l.openUntil(at)
}

// openUntil writes the rollovers up to a time. Consumed units stay behind.
func (l *logbook) openUntil(at int64) {
	for len(l.windows) > 0 {
		w := l.windows[0]
		opened := w.Ledger.OpenedAt
		if l.open != nil && opened > at {
			return
		}
		if l.open != nil {
			l.add(opened, -l.consumed, "", "window "+w.Name+" took over")
		}
		l.windows, l.open, l.consumed = l.windows[1:], w, 0
	}
}

// staysOf finds every reservation that the scope has on record, in the order of admission.
func staysOf(scope *admission.Scope, objects cluster.Objects, namespace string) []*stay {
	f := &stayFinder{scope: scope, scopeOf: map[string]string{}, found: map[stayKey]*stay{}}
	for _, w := range cluster.Of[*v1alpha1.ReviewWindow](objects[namespace]) {
		f.scopeOf[w.Name] = string(w.Spec.Scope)
	}
	items := map[string]*admission.Item{}
	for _, item := range scope.Items {
		items[item.Name] = item
	}
	for _, item := range scope.Items {
		f.readItem(item, items[item.Status.SupersededBy])
	}
	for _, obj := range cluster.Of[*v1alpha1.ReviewTransition](objects[namespace]) {
		if t := translate.Transition(obj); t.Effect == admission.Applied {
			f.readEnd(t, t.Replaced, string(obj.Status.Scope))
		}
	}
	starts := map[string]int64{}
	for _, w := range scope.Windows {
		starts[w.Name] = w.Start
		for _, r := range w.Ledger.Reservations {
			basis := admission.Basis{At: r.Since, Window: cmp.Or(r.From, w.Name)}
			s := f.stay(r.Item, &admission.Record{Basis: basis, Reason: admission.ExistingReservation, LedgerVersion: r.Version, Cost: r.Cost}, scope.Name)
			if s != nil && r.Orphan {
				s.note = "and since deleted"
			}
		}
	}
	slices.SortFunc(f.stays, func(a, b *stay) int {
		return cmp.Or(cmp.Compare(a.record.At, b.record.At), cmp.Compare(starts[a.record.Window], starts[b.record.Window]), cmp.Compare(a.record.LedgerVersion, b.record.LedgerVersion))
	})
	return f.stays
}

type stayKey struct {
	item, window string
	version      int64
}

type stayFinder struct {
	scope   *admission.Scope
	scopeOf map[string]string // by window
	found   map[stayKey]*stay
	stays   []*stay
}

// stay returns the stay that a record began, or nil if it is none of this
// scope's. likely is the scope to assume if the record's window is gone.
func (f *stayFinder) stay(item string, r *admission.Record, likely string) *stay {
	if r == nil || !r.Reason.Admits() || cmp.Or(f.scopeOf[r.Window], likely) != f.scope.Name {
		return nil
	}
	key := stayKey{item, r.Window, r.LedgerVersion}
	if f.found[key] == nil {
		f.found[key] = &stay{item: item, record: r}
		f.stays = append(f.stays, f.found[key])
	}
	return f.found[key]
}

// readItem notes an item's stays. successor is the revision that superseded it, or nil.
func (f *stayFinder) readItem(item, successor *admission.Item) {
	status := &item.Status
	s := f.stay(item.Name, status.Record, status.Scope)
	for _, t := range status.Applied {
		switch {
		case t.Action == admission.Override && s != nil:
			s.note = "override by " + t.Actor
		case t.Action == admission.Complete || t.Action == admission.Cancel:
			f.readEnd(t, status.Record, status.Scope)
		default:
			f.readEnd(t, t.Replaced, item.Origin)
		}
	}
	if s == nil {
		return
	}
	if status.Record.ReplacedCost > 0 {
		s.note = phrases(s.note, "in place of "+status.Replaces.Item)
	}
	// A newer revision that ended without ever taking this reservation over has ended it too.
	if successor != nil && len(successor.Status.Applied) > 0 && !admission.EverAdmitted(f.scope, successor) {
		end := *successor.Status.Applied[len(successor.Status.Applied)-1]
		if end.Item = item.Name; end.Action == admission.Complete || end.Action == admission.Cancel {
			f.readEnd(&end, status.Record, status.Scope)
		}
	}
}

// readEnd notes that t ended the stay that record began, if it is one that can.
func (f *stayFinder) readEnd(t *admission.Transition, record *admission.Record, likely string) {
	if t.Action == admission.Override || t.Action == admission.CarryOver {
		return
	}
	s := f.stay(t.Item, record, likely)
	if s == nil || s.end != nil && s.end.Order.Compare(t.Order) <= 0 {
		return
	}
	s.end, s.keptBy = t, nil
	if w := admission.Holder(f.scope, t.Item, record, t.Order.Created); t.Action == admission.Complete && w != nil && w.Consume {
		s.keptBy = w
	}
}
