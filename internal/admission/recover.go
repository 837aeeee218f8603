package admission

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Recovery is the ledgers of a scope's lost windows, rebuilt from its items.
type Recovery struct {
	// Windows has the lost windows with their new ledgers, the current one last.
	// Write them in order: nothing changes in a scope while any is still lost.
	Windows []WindowReport
	// Unrecorded are the items that would count in a ledger if they had been
	// admitted, and have no record that says so. Only those named are counted.
	Unrecorded []*Item
	// InDoubt are those of them that may have lost their record too. The others
	// were never told that they were admitted.
	InDoubt []*Item
	// Revisions and Transitions are the groups whose order a restore may have changed.
	Revisions   [][]*Item
	Transitions [][]*Transition
}

// Recover rebuilds a scope's lost ledgers. scope must have all its items and
// transitions, finished ones too. admitted names the unrecorded items that a
// person knows to have been admitted.
//
// A restore can lose the status of one item and keep another's, so each has to
// vouch for itself. The reservation of a deleted item leaves no trace.
func Recover(scope *Scope, now int64, admitted []string) (*Recovery, error) {
	r := recoverer{scope: scope, now: now, current: CurrentWindow(scope.Windows, now), books: map[*Window]*book{}, reserved: map[string]bool{}}
	for _, w := range scope.Windows {
		if w.Lost() {
			r.books[w] = &book{window: w, Ledger: Ledger{OpenedAt: min(tookOverAt(scope, w), now)}}
			r.lost = append(r.lost, w)
			continue
		}
		for _, reservation := range w.Ledger.Reservations {
			r.reserved[reservation.Item] = true
		}
	}
	if len(r.lost) == 0 {
		return &r.Recovery, nil
	}
	if end := scope.RestoreEnds; now < end {
		return nil, fmt.Errorf("scope %s is being restored, and more of it may come; try again at %s", scope.Name, stamp(end))
	}
	slices.SortFunc(r.lost, func(a, b *Window) int { return cmp.Compare(a.Start, b.Start) })
	if i := slices.Index(r.lost, r.current); i >= 0 {
		r.lost = append(slices.Delete(r.lost, i, i+1), r.current)
	}

	r.readRecords()
	r.InDoubt = slices.DeleteFunc(slices.Clone(r.Unrecorded), (*Item).keptItsStatus)
	if len(r.InDoubt) > 0 {
		r.findOrderings()
	}
	r.passVersions()
	if err := r.vouch(admitted); err != nil {
		return nil, err
	}
	for _, w := range r.lost {
		b := r.books[w]
		if len(b.Reservations) > MaxReservations {
			return nil, fmt.Errorf("window %s would have %d reservations, and a ledger holds %d", w.Name, len(b.Reservations), MaxReservations)
		}
		slices.SortStableFunc(b.Reservations, func(x, y *Reservation) int {
			return cmp.Or(cmp.Compare(x.Since, y.Since), cmp.Compare(x.Version, y.Version))
		})
		r.Windows = append(r.Windows, WindowReport{Window: w, Ledger: b.Ledger, Changed: true})
	}
	return &r.Recovery, nil
}

type recoverer struct {
	Recovery
	scope    *Scope
	now      int64
	current  *Window
	lost     []*Window
	books    map[*Window]*book // of the lost windows
	reserved map[string]bool   // in ledgers that were not lost
}

// keptItsStatus reports whether the status is older than the object, which shows
// that it came through a restore.
func (item *Item) keptItsStatus() bool { return item.Status.Order.Created < item.StoredAt }

func (r *recoverer) readRecords() {
	exists, enders := map[string]bool{}, map[Ref]*Item{}
	for _, item := range r.scope.Items {
		if exists[item.Name] = true; item.Status.State == StateCompleted && !EverAdmitted(r.scope, item) {
			enders[item.Status.Replaces] = item
		}
	}
	for _, item := range r.scope.Items {
		if item.Status.Scope == r.scope.Name && !r.reserved[item.Name] {
			r.readItem(item, enders[item.ref()])
		}
	}
	// A completed item that was deleted has left its record with its transition.
	for name, transitions := range r.scope.Transitions {
		for _, t := range transitions {
			if !exists[name] && !r.reserved[name] && t.Action == Complete && t.Effect == Applied && t.Replaced.admits() {
				r.finished(&Item{Name: name, Revision: t.Revision}, t.Replaced, t)
			}
		}
	}
}

// readItem accounts for one item. ender is a newer revision that was completed in its place.
func (r *recoverer) readItem(item, ender *Item) {
	record, end := item.Status.Record, r.endOf(item)
	if !record.admits() && end != nil {
		record = end.Replaced
	}
	if item.Status.State == StateSuperseded { // its own transitions came too late
		if end = nil; ender != nil {
			end = r.endOf(ender)
		}
	}
	switch final := item.Status.State.Final(); {
	case item.Status.State == StateAdmitted && record != nil:
		r.reserve(item, record)
	case final && record.admits():
		r.finished(item, record, end)
	case !final, item.Status.State == StateCompleted && r.lost[len(r.lost)-1].Consume:
		r.Unrecorded = append(r.Unrecorded, item)
	}
}

func (r *recoverer) endOf(item *Item) *Transition {
	end := standingOf(item, r.scope.Transitions[item.Name]).end
	if end == nil {
		return nil
	}
	// The item's copy has the order, and the object the record that it replaced.
	whole := *end
	if object := copyIn(r.scope.Transitions[item.Name], end); object != nil {
		whole.Replaced = object.Replaced
	}
	return &whole
}

func (r *recoverer) reserve(item *Item, record *Record) {
	b := r.books[Holder(r.scope, item.Name, record, r.now)]
	if b == nil { // its window is gone or does not have it, so it was carried on
		b = r.books[r.lost[len(r.lost)-1]]
	}
	b.add(item.Reservation(record, b.window.Name))
}

// finished counts a reservation that came and went. end may be nil.
func (r *recoverer) finished(item *Item, record *Record, end *Transition) {
	at := record.At
	if end != nil {
		at = end.Order.Created
	}
	b := r.books[Holder(r.scope, item.Name, record, at)]
	if b == nil {
		return
	}
	b.Version += 2
	if end != nil && end.Action == Complete && b.window.Consume {
		b.consume(&Reservation{Cost: record.Cost, Class: item.Class})
	}
}

// passVersions takes each ledger past every version that is on record. One that
// a snapshot pins may have been spent, so it must never come round again.
func (r *recoverer) passVersions() {
	for _, b := range r.books {
		counted := b.Version
		for _, item := range r.scope.Items {
			if record := item.Status.Record; record != nil && record.Window == b.window.Name {
				b.Version = max(b.Version, record.LedgerVersion)
			}
		}
		if b.Version > counted { // some history is missing, so every release may have come after
			b.Version += (counted - int64(len(b.Reservations))) / 2
		}
		for _, s := range r.scope.Snapshots {
			if s.Describes(b.window) && s.Pin.Set {
				b.Version = max(b.Version, s.Pin.Version+1)
			}
		}
	}
}

// vouch counts the items that a person named, at today's prices.
func (r *recoverer) vouch(names []string) error {
	b := r.books[r.lost[len(r.lost)-1]]
	prices := NewBudget(b.window, nil, r.now)
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	for _, item := range r.Unrecorded {
		if !wanted[item.Name] {
			continue
		}
		delete(wanted, item.Name)
		cost := prices.Decide(&Request{Cost: item.Cost, Class: item.Class}).Cost
		reservation := item.Reservation(&Record{Basis: Basis{At: r.now, Window: b.window.Name}, LedgerVersion: b.Version + 1, Cost: cost}, b.window.Name)
		if item.Status.State.Final() {
			b.consume(reservation)
			b.Version += 2
		} else {
			b.add(reservation)
		}
	}
	for _, item := range r.scope.Items {
		if item.Status.Record.admits() || r.reserved[item.Name] || item.Status.State.Final() {
			delete(wanted, item.Name) // accounted for without being named
		}
	}
	if len(wanted) > 0 {
		return fmt.Errorf("scope %s has no item named %q", r.scope.Name, slices.Min(slices.Collect(maps.Keys(wanted))))
	}
	return nil
}

// findOrderings lists what a restore has put in an order of its own.
func (r *recoverer) findOrderings() {
	families := map[string][]*Item{}
	for _, item := range r.scope.Items {
		if item.Keys.Subject != "" && item.Status.Scope == r.scope.Name {
			families[item.Keys.Subject] = append(families[item.Keys.Subject], item)
		}
	}
	for _, item := range r.scope.Items {
		family := families[item.Keys.Subject]
		if len(family) > 1 && family[0] == item && slices.ContainsFunc(family, func(i *Item) bool { return !i.Status.State.Final() }) {
			slices.SortFunc(family, func(a, b *Item) int { return a.Status.Order.Compare(b.Status.Order) })
			r.Revisions = append(r.Revisions, family)
			delete(families, item.Keys.Subject)
		}
		if transitions := r.scope.Transitions[item.Name]; orderMatters(transitions) {
			r.Transitions = append(r.Transitions, transitions)
		}
	}
}

// orderMatters reports whether another order could give another standing.
func orderMatters(transitions []*Transition) bool {
	ending := slices.ContainsFunc(transitions, (*Transition).Ends)
	rivals := slices.DeleteFunc(slices.Clone(transitions), func(t *Transition) bool { return t.Action == CarryOver || t.Ends() != ending })
	return slices.ContainsFunc(rivals, func(t *Transition) bool {
		return t.Action != rivals[0].Action || t.Until != rivals[0].Until || t.ToScope != rivals[0].ToScope
	})
}
