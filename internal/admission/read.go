package admission

import (
	"cmp"
	"math"
)

// An entry is a plan's view of one item.
type entry struct {
	*Item
	standing *standing
	holding  *holding
	// lineage starts as the item's own, and is copied before it is changed.
	lineage *Lineage
	// replaces is the older revision's reservation that it stands to take over.
	replaces *holding
	// open is true while the item is this scope's to decide, and undecided.
	open bool
	told bool // by this plan
}

// readLedgers opens a book per window and finds each item's one reservation.
func (p *planner) readLedgers() {
	current := CurrentWindow(p.scope.Windows, p.now)
	size := 0
	for _, w := range p.scope.Windows {
		if w != current {
			p.books = append(p.books, openBook(w))
		}
		if w.Lost() && p.lost == nil {
			p.lost = w
		}
		size += len(w.Ledger.Reservations)
	}
	if current != nil {
		p.current = openBook(current)
		p.books = append(p.books, p.current)
	}

	p.holdings = make(map[string]*holding, size)
	all := make([]holding, 0, size)
	for _, b := range p.books {
		for _, r := range b.window.Ledger.Reservations {
			all = append(all, holding{Reservation: r, book: b})
			h := &all[len(all)-1]
			if twin := p.holdings[r.Item]; twin != nil {
				h = p.finishCarry(twin, h)
			}
			p.holdings[r.Item] = h
		}
	}
}

// finishCarry drops the copy that a carry left behind, and returns the other.
// Reservations only move from a sealed window to one that is sealed later, if ever.
func (p *planner) finishCarry(keep, drop *holding) *holding {
	sealedAt := func(h *holding) int64 {
		if h.book.Seal == nil {
			return math.MaxInt64
		}
		return h.book.Seal.At
	}
	if cmp.Or(cmp.Compare(sealedAt(keep), sealedAt(drop)), cmp.Compare(keep.book.window.Start, drop.book.window.Start)) < 0 {
		keep, drop = drop, keep
	}
	if p.lost != nil {
		return keep
	}
	drop.book.remove(drop.Reservation)
	p.plan.Confirm.Windows = true
	// Were the kept one released first, a crash would let the copy be carried again.
	if keep.book != p.current {
		keep.pinned, p.plan.Again = true, true
	}
	return keep
}

// readItems pairs each item with its transitions and its reservation.
func (p *planner) readItems() {
	p.entries = make([]entry, len(p.scope.Items))
	for i, item := range p.scope.Items {
		e := &p.entries[i]
		*e = entry{
			Item:     item,
			standing: standingOf(item, p.scope.Transitions[item.Name]),
			lineage:  &item.Status.Lineage,
			open:     item.Status.Scope == p.scope.Name && !item.Status.State.Final(),
		}
		if h := p.holdings[item.Name]; h != nil && h.For(item) {
			e.holding, h.entry = h, e
		}
	}
	p.findReplaced()
}

// eachHolding visits the reservations in ledger order. visit may remove them.
func (p *planner) eachHolding(visit func(*holding)) {
	for _, b := range p.books {
		for _, r := range b.window.Ledger.Reservations {
			if h := p.holdings[r.Item]; h != nil && h.book == b {
				visit(h)
			}
		}
	}
}

// byName indexes the entries. Most plans have no need to.
func (p *planner) byName(wanted func(name string) bool) map[string]*entry {
	index := map[string]*entry{}
	for i := range p.entries {
		if e := &p.entries[i]; wanted(e.Name) {
			index[e.Name] = e
		}
	}
	return index
}

func (e *entry) changeLineage(change func(*Lineage)) {
	lineage := *e.lineage
	change(&lineage)
	e.lineage = &lineage
}

// tell closes the entry with a new status.
func (e *entry) tell(list *[]Tell, status Status) {
	status.Scope = cmp.Or(status.Scope, e.Status.Scope)
	status.Lineage, status.Applied = *e.lineage, e.standing.inForce()
	*list = append(*list, Tell{e.Item, status})
	e.open, e.told = false, true
}
