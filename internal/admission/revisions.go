package admission

import (
	"cmp"
	"slices"
)

// findReplaced supersedes the revisions that a ledger write replaced, and keeps
// the reservation that says so until they have been told.
func (p *planner) findReplaced() {
	replacers := map[string]*holding{}
	for _, h := range p.holdings {
		if h.Replaces != "" {
			replacers[h.Replaces] = h
		}
	}
	if len(replacers) == 0 {
		return
	}
	for name, e := range p.byName(func(name string) bool { return replacers[name] != nil }) {
		h := replacers[name]
		// A later item may use the name again.
		sameItem := e.Keys.Subject == h.Keys.Subject && (e.Status.State == StateAdmitted || e.Status.Order.Created <= h.Since)
		if e.open && e.holding == nil && sameItem {
			e.supersede(h.Item)
			h.pinned = true
		}
	}
}

// relateRevisions finds out, for each subject, which revisions are superseded
// and what the newest takes over.
func (p *planner) relateRevisions() {
	// Superseding is final, and during a restore creation order means nothing.
	if p.current == nil || p.lost != nil {
		return
	}
	for i := range p.entries {
		p.entries[i].backdate()
	}
	orphans := map[string]*holding{}
	p.eachHolding(func(h *holding) {
		if h.entry == nil && h.Keys.Subject != "" {
			orphans[h.Keys.Subject] = h
		}
	})
	for subject, family := range p.families(orphans) {
		family = slices.DeleteFunc(family, func(e *entry) bool { return !p.staysHere(e) })
		sortRevisions(family)
		supersedeOlder(family)
		inherit(family, orphans[subject])
	}
}

// families groups the entries by subject. It leaves out the usual subject, which
// has one revision.
func (p *planner) families(orphans map[string]*holding) map[string][]*entry {
	var first map[string]*entry
	families := map[string][]*entry{}
	for i := range p.entries {
		e := &p.entries[i]
		subject := e.Keys.Subject
		if subject == "" {
			continue
		}
		if first == nil {
			first = make(map[string]*entry, len(p.entries)-i)
		}
		switch sibling := first[subject]; {
		case sibling == nil && orphans[subject] == nil:
			first[subject] = e
		case sibling != nil && families[subject] == nil:
			families[subject] = []*entry{sibling, e}
		default:
			families[subject] = append(families[subject], e)
		}
	}
	return families
}

func (p *planner) staysHere(e *entry) bool {
	return e.Status.Scope == p.scope.Name && (!e.open || p.home(e) == p.scope.Name && !p.conflicts(e))
}

// backdate gives a finished revision that was created again the earliest time at
// which it is known to have existed. The order that it is told stays, so this
// must not depend on which other revisions are in view.
func (e *entry) backdate() {
	end := e.standing.end
	if end == nil || e.Status.State != "" || e.Keys.Subject == "" {
		return
	}
	order := e.lineage.Order
	// Whatever an older end says, it may have reached a namesake that was deleted before the answer.
	if e.endedBefore() || end.Order.Compare(order) < 0 {
		order = earlier(order, end.Order.justBefore())
	}
	if e.livedBefore() && end.Replaced != nil {
		order = earlier(order, Order{Created: end.Replaced.At})
	}
	if e.livedBefore() && e.holding != nil && e.holding.Since != 0 {
		order = earlier(order, Order{Created: e.holding.Since})
	}
	e.changeLineage(func(l *Lineage) { l.Order, l.Place = order, order })
}

// sortRevisions puts a family in creation order. A revision that was created
// again goes back to where the others say that it was.
func sortRevisions(family []*entry) {
	successors := map[Ref]*entry{}
	for _, e := range family {
		successors[e.Status.Replaces] = e
	}
	for _, e := range family {
		if e.Status.State != "" {
			continue
		}
		order := e.lineage.Order
		if successor := successors[e.ref()]; successor != nil {
			order = earlier(order, successor.lineage.Order.justBefore())
		}
		// Its first life ended the older revisions, so those that are left are newer.
		if e.livedBefore() {
			for _, other := range family {
				if !other.ended() && successors[other.ref()] == nil {
					order = earlier(order, other.lineage.Order.justBefore())
				}
			}
		}
		e.changeLineage(func(l *Lineage) { l.Order, l.Place = order, order })
	}
	slices.SortFunc(family, func(a, b *entry) int {
		return cmp.Or(a.lineage.Order.Compare(b.lineage.Order), cmp.Compare(a.Name, b.Name))
	})
}

// supersedeOlder walks from the newest revision to the oldest.
func supersedeOlder(family []*entry) {
	var newest, ended, reserved *entry
	for _, e := range slices.Backward(family) {
		switch {
		case e.superseded():
		case e.ended():
			ended = e
		case ended != nil:
			e.supersede(ended.Name)
		case reserved != nil:
			e.supersede(reserved.Name)
		case e.holding != nil || e.promised():
			reserved = e
		case newest != nil:
			e.supersede(newest.Name)
		default:
			newest = e
		}
	}
}

// inherit walks from the oldest revision to the newest, handing on the place in
// line and the reservation. A Complete or Cancel starts the subject afresh.
func inherit(family []*entry, orphan *holding) {
	var previous, completed *entry
	var place Order
	holder := orphan
	for _, e := range family {
		if previous == nil {
			place = e.lineage.Place
		}
		place = earlier(place, e.lineage.Place)
		// An orphan may be the very revision that replaced it.
		if e.open && !e.endedBefore() && (holder == nil || holder.Item != e.lineage.SupersededBy) {
			e.takeOver(place, holder, previous, completed)
		}
		previous, holder = e, cmp.Or(e.holding, holder)
		if !e.ended() || e.superseded() {
			continue
		}
		previous, completed = nil, nil
		if e.Status.State == StateCompleted || e.standing.completed() {
			completed = e
		}
		// An orphan is younger than any revision that ended before.
		if holder = nil; !e.open || e.endedBefore() {
			holder = orphan
		}
	}
}

func (e *entry) takeOver(place Order, holder *holding, previous, completed *entry) {
	e.changeLineage(func(l *Lineage) {
		l.Place = place
		switch {
		case holder != nil:
			l.Replaces = holder.Ref
		case previous != nil && l.Replaces == Ref{}:
			l.Replaces = previous.ref()
		}
		if completed != nil {
			l.ReworkOf = completed.Name
		}
	})
	e.replaces = holder
}

func (e *entry) supersede(by string) {
	e.changeLineage(func(l *Lineage) { l.SupersededBy = by })
}

func (e *entry) superseded() bool { return e.lineage.SupersededBy != "" }

func (e *entry) ended() bool { return e.Status.State.Final() || e.standing.end != nil }

// endedBefore reports whether the item had ended before it was created again.
func (e *entry) endedBefore() bool {
	return e.Status.State == "" && e.standing.end != nil && e.standing.end.Effect.Settled()
}

// livedBefore reports whether an item that has no status yet is sure to be a namesake of finished work.
func (e *entry) livedBefore() bool {
	return e.endedBefore() || e.ended() && e.holding != nil && e.holding.Keys.UID != e.Keys.UID
}
